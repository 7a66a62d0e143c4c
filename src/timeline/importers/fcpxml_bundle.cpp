#include "timeline/importers/fcpxml_bundle.h"

#include "core/fail.h"
#include "core/files.h"

namespace sav {

bool is_fcpxml_bundle(const fs::path& path) {
  std::error_code absent;
  // A shell completes a folder's name with a slash.
  return extension_of(path.has_filename() ? path : path.parent_path()) == ".fcpxmld" && fs::is_directory(path, absent);
}

fs::path timeline_file(const fs::path& path) {
  if (!is_fcpxml_bundle(path)) return path;
  fs::path inner = path / "Info.fcpxml";
  std::error_code unreadable;
  if (!fs::exists(inner, unreadable) && !unreadable)
    fail_in(path, "holds no Info.fcpxml; copy the whole bundle, or export it again");
  return inner;
}

}  // namespace sav
