#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "narration/raw_narration.h"

namespace sav {

// `rate` is the frame rate of any timecode, as for TimestampReader. `text` is the file's.

/// Any of the formats below, with each highlighted line once and without speakers' names.
RawNarration read_raw_narration(const std::filesystem::path& path, std::optional<FrameRate> rate);

/// SRT and WebVTT, which share a grammar.
RawNarration read_subtitles(const std::filesystem::path& path, std::string_view text, std::optional<FrameRate> rate);

/// ASS, and the older SSA.
RawNarration read_ass(const std::filesystem::path& path, std::string_view text);

/// TTML in its profiles (DFXP, IMSC, iTT), and YouTube's srv1, srv2 and srv3.
RawNarration read_xml_captions(const std::filesystem::path& path, std::string_view text, std::optional<FrameRate> rate);

/// Plain text with a time or two on or above each passage: SBV, LRC, and the transcripts of editors and meetings.
RawNarration read_timed_text(const std::filesystem::path& path, std::string_view text, std::optional<FrameRate> rate);

/// The JSON of the Whispers, Premiere, Teams or YouTube, or a bare list of segments.
RawNarration read_json_transcript(const std::filesystem::path& path);

/// A table of start, optional end, and text.
RawNarration read_csv_transcript(const std::filesystem::path& path, std::optional<FrameRate> rate = {});

}  // namespace sav
