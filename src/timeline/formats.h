#pragma once

// The timeline formats that can be written. To add one, put its writer in writers/ and give it a row in formats.cpp.

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sav/edit.h"
#include "sav/export.h"

namespace sav {

struct TimelineFile {
  std::filesystem::path path;
  std::string text;
};

struct TimelineFormat {
  std::string_view extension;  ///< In lower case, with its dot.
  std::string_view name;
  std::vector<Editor> read_by;
  /// The files to save for the output `path`: that one first, then any further parts. It touches no file. It logs what
  /// the format cannot carry, and throws an Error for an edit that is invalid or that the format cannot state.
  std::vector<TimelineFile> (*write)(const Edit&, const Dialect&, const std::filesystem::path& path);
  /// The further parts that an earlier run left beside `path`. Those that are not written again should be removed.
  std::vector<std::filesystem::path> (*earlier_parts)(const std::filesystem::path& path) =
      [](const std::filesystem::path&) { return std::vector<std::filesystem::path>(); };
};

std::span<const TimelineFormat> timeline_formats();

/// The format that the extension of `path` names; null if there is none.
const TimelineFormat* find_timeline_format(const std::filesystem::path& path);

/// Throws an Error, naming the right extension, unless `editor` opens timelines with the extension of `path`.
void require_readable_by(Editor editor, const std::filesystem::path& path);

}  // namespace sav
