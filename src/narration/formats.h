#pragma once

#include <filesystem>

#include "narration/draft.h"

namespace sav {

/// SRT and WebVTT, which share a grammar and are often saved under each other's extension.
Draft read_subtitles(const std::filesystem::path& path);

/// The JSON of openai-whisper, WhisperX, whisper.cpp or transformers, or a bare list of segments.
Draft read_json_transcript(const std::filesystem::path& path);

/// A table of start, optional end, and text.
Draft read_csv_transcript(const std::filesystem::path& path);

}  // namespace sav
