#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "narration/draft.h"

namespace sav {

// `rate` is the frame rate of any timecode, as for StampReader. `text` is the file's.

/// Any of the formats below, with each highlighted line once and without speakers' names.
Draft read_draft(const std::filesystem::path& path, std::optional<FrameRate> rate);

/// SRT and WebVTT, which share a grammar.
Draft read_subtitles(const std::filesystem::path& path, std::string_view text, std::optional<FrameRate> rate);

/// ASS, and the older SSA.
Draft read_ass(const std::filesystem::path& path, std::string_view text);

/// TTML in its profiles (DFXP, IMSC, iTT), and YouTube's srv1, srv2 and srv3.
Draft read_xml_captions(const std::filesystem::path& path, std::string_view text, std::optional<FrameRate> rate);

/// Plain text with a time or two on or above each passage: SBV, LRC, and the transcripts of editors and meetings.
Draft read_timed_text(const std::filesystem::path& path, std::string_view text, std::optional<FrameRate> rate);

/// The JSON of the Whispers, Premiere, Teams or YouTube, or a bare list of segments.
Draft read_json_transcript(const std::filesystem::path& path);

/// A table of start, optional end, and text.
Draft read_csv_transcript(const std::filesystem::path& path, std::optional<FrameRate> rate = {});

}  // namespace sav
