#include "timeline/exporters/refusals.h"

#include "core/fail.h"

namespace sav {

void refuse_transforms(const Edit& edit, std::string_view format, std::string_view remedy) {
  for (size_t i = 0; i < edit.shots.size(); ++i) {
    const Camera& camera = edit.shoot.cameras[edit.shots[i].camera];
    if (edit.shots[i].crop) fail("{} cannot state the crop of shot {}; {}", format, i + 1, remedy);
    if (camera.rotation != 0) fail("{} cannot state the rotation of camera {}; {}", format, camera.name, remedy);
  }
}

void refuse_speeds(const Edit& edit, std::string_view format, std::string_view remedy) {
  for (size_t i = 0; i < edit.shots.size(); ++i) {
    if (edit.shots[i].speed != 1) fail("{} cannot state the speed of shot {}; {}", format, i + 1, remedy);
  }
}

}  // namespace sav
