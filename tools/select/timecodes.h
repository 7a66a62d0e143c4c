#pragma once

#include <CLI/CLI.hpp>

namespace sav {

/// Lets the options that name a moment take a timecode of the edit in `edit_option`, as the review page and the
/// timelines show it. Each becomes the time of the shoot that is seen there.
void accept_timecodes(CLI::App& app, const CLI::Option& edit_option);

}  // namespace sav
