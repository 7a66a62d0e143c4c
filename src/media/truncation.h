#pragma once

#include <filesystem>

#include "media/libav.h"

namespace sav {

/// Throws an Error if an MP4, Matroska, AVI, WAV, FLV or MPEG-TS file has fewer bytes than its structure calls for.
void require_stated_size(const std::filesystem::path& path);

/// Throws an Error if the index lists a packet past the end of the file.
void require_indexed_packets(const std::filesystem::path& path, const AVFormatContext& format);

/// Throws the Error for a stream that stops at `reached` and should last until `expected`.
[[noreturn]] void fail_ended_early(const std::filesystem::path& path, Time reached, Time expected);

}  // namespace sav
