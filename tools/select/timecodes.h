#pragma once

// The options that name a moment take a timecode of the edit in --edit, as the review page and the timelines show it.
// These turn it into times of the shoot. Text without a timecode stays as it is.

#include <string>
#include <vector>

#include <CLI/CLI.hpp>

namespace sav {

/// `text` is a range, perhaps after "CAMERA@". Gives one for each part of the shoot that is seen in it.
std::vector<std::string> as_shoot_ranges(const CLI::App& app, const std::string& text);

/// A timecode at a cut means the start of the next shot, or with `is_end` the end of the one before.
std::string as_shoot_time(const CLI::App& app, const std::string& text, bool is_end);

}  // namespace sav
