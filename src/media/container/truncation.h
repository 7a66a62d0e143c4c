#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace sav {

/// How an MP4, Matroska, AVI, WAV, FLV or MPEG-TS file's size compares with what its structure calls for.
struct Truncation {
  bool lacks_bytes = false;
  /// A WAV file whose sound goes on past the length in its header, which the recorder never came back to.
  bool unfinished_header = false;
  bool is_exact_riff = false;  ///< An AVI or WAV file that is one RIFF chunk, no more and no less.
  int64_t usable_bytes = 0;    ///< Without a half-written fragment header, for which libav would refuse the whole MP4.
};

/// Throws an Error for an MP4 without its whole index, of which nothing can be read.
Truncation find_truncation(const std::filesystem::path& path);

/// The first megabyte of an MP4's top-level box of that type; empty if there is none.
std::string read_mp4_box(const std::filesystem::path& path, std::string_view type);

}  // namespace sav
