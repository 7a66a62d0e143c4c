// sav-select --serve.
#pragma once

#include <filesystem>

#include "sav/select.h"

namespace sav {

/// The file that the page is to save to: the first .json output, or else `edit_file`. If there is neither, this adds
/// an output. Throws an Error for an output that holds earlier work.
std::filesystem::path choose_served_file(const std::filesystem::path& edit_file, SelectOptions& options);

/// Serves `edit` from `file`, and opens a browser on it. Returns after Ctrl-C.
void serve_in_browser(const std::filesystem::path& file, const Edit& edit, const SelectOptions& options);

}  // namespace sav
