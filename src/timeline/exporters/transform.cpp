#include "timeline/exporters/transform.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "timeline/geometry.h"

namespace sav {

bool is_alike(const Transform& a, const Transform& b) {
  return a.picture == b.picture && a.rotation == b.rotation &&
         std::max({std::abs(a.scale - b.scale), std::abs(a.x - b.x), std::abs(a.y - b.y)}) < 1e-6;
}

double fitting_scale(ImageSize picture, ImageSize frame) {
  return std::min(static_cast<double>(frame.width) / picture.width, static_cast<double>(frame.height) / picture.height);
}

Transform transform_of(const Event& event, const Edit& edit) {
  const VideoInfo& video = *event.clip->media.video;
  const int rotation = edit.shoot.cameras[event.camera].rotation;
  const ImageSize turned = rotated_size(video, rotation), frame{edit.width, edit.height};
  Transform transform{{video.width, video.height}, fitting_scale(turned, frame), rotation};
  if (!event.crop) return transform;
  const Crop seen = visible_part(*event.crop, turned, frame);
  transform.scale = frame.width / (seen.width * turned.width);
  transform.x = (0.5 - seen.x - seen.width / 2) * turned.width * transform.scale;
  transform.y = (0.5 - seen.y - seen.height / 2) * turned.height * transform.scale;
  return transform;
}

bool FittedTransform::is_neutral() const {
  return rotation == 0 && std::max({std::abs(zoom - 1), std::abs(pan), std::abs(tilt)}) < 1e-9;
}

FittedTransform after_fitting(const Transform& transform, const Edit& edit) {
  const double fit = fitting_scale(transform.picture, {edit.width, edit.height});
  return {transform.scale / fit, transform.rotation, transform.x / (fit * transform.picture.width),
          -transform.y / (fit * transform.picture.height)};
}

FittedTransform after_fitting_in_resolve(const Transform& transform, const Edit& edit, int shot) {
  constexpr double kResolveReach = 4;
  const FittedTransform fitted = after_fitting(transform, edit);
  if (std::max(std::abs(fitted.pan), std::abs(fitted.tilt)) > kResolveReach) {
    fail("Resolve cannot move a picture as far as the crop of shot {} needs; make that crop larger, or write .mp4",
         shot + 1);
  }
  return fitted;
}

}  // namespace sav
