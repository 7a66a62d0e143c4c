#include "timeline/camera_names.h"

#include <algorithm>
#include <string>
#include <vector>

#include <fmt/ranges.h>

#include "core/fail.h"
#include "core/text.h"
#include "core/unicode.h"

namespace sav {

int find_camera(const Shoot& shoot, std::string_view name, std::string_view context) {
  std::vector<std::string_view> names;
  std::vector<int> alike;
  for (int camera = 0; camera < std::ssize(shoot.cameras); ++camera) {
    const std::string& candidate = shoot.cameras[camera].name;
    if (candidate == name) return camera;
    if (std::ranges::count(names, candidate) > 0) continue;  // A further angle of a camera has its name.
    if (fold_case(candidate) == fold_case(trim(name))) alike.push_back(camera);
    names.emplace_back(candidate);
  }
  if (alike.size() == 1) return alike.front();
  fail("{}: {} camera is called \"{}\"; use one of: {}", context, alike.empty() ? "no" : "more than one", name,
       fmt::join(names, ", "));
}

}  // namespace sav
