// The files that the review page can ask for. It chooses a format from this list, and never a path.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sav/edit.h"
#include "sav/export.h"

namespace sav {

std::vector<std::string> export_names();

/// Writes `edit` beside `edit_file`, under that file's name, with a number if that is taken. Gives the paths.
std::vector<std::filesystem::path> export_beside(const std::filesystem::path& edit_file, Edit edit,
                                                 std::string_view name, Outputs outputs);

}  // namespace sav
