#pragma once

#include <string>
#include <vector>

#include "timeline/formats.h"

namespace sav {

/// The edit as CMX3600 lists: one, or several consecutive parts where it has more than 999 events.
/// Warns of what the format cannot carry. Throws as validate() does.
std::vector<std::string> to_edl(const Edit& edit, const Dialect& dialect = {});

/// The same lists with their paths, as TimelineFormat::write. Logs the frame rate at which to import them.
std::vector<TimelineFile> to_edl_files(const Edit& edit, const Dialect& dialect, const std::filesystem::path& path);

/// The further parts that an earlier run left of the EDL at `path`. Their titles tell them from a user's own cut.2.edl.
std::vector<std::filesystem::path> earlier_edl_parts(const std::filesystem::path& path);

/// The path of part `number`, counted from 1: cut.edl, cut.2.edl, cut.3.edl.
std::filesystem::path edl_part_path(std::filesystem::path first, size_t number);

}  // namespace sav
