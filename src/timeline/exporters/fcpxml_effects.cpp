#include "timeline/exporters/fcpxml_effects.h"

#include <cmath>

namespace sav {
namespace {

/// Retimed times are rounded to this part of a frame, so that their denominators fit in 32 bits.
constexpr int64_t kFrameParts = 1000;

RationalTime parts_of_frames(double count, FrameRate rate) {
  const auto whole = static_cast<int64_t>(count);
  if (whole % kFrameParts == 0) return RationalTime::of(whole / kFrameParts, rate);
  return {whole * rate.den, rate.num * kFrameParts};
}

}  // namespace

RationalTime PlayedPart::start() const {
  if (speed == 1) return origin + RationalTime::of(begin, rate);
  // Rounding down would show the frame before.
  return parts_of_frames(std::ceil(begin * kFrameParts / speed - 1e-4), rate);
}

void add_time_map(pugi::xml_node clip, const PlayedPart& part) {
  if (part.speed == 1) return;
  const pugi::xml_node map = add_element(clip, "timeMap");
  const auto add_point = [&](RationalTime time, RationalTime value) {
    add_element(map, "timept", {{"time", time.text()}, {"value", value.text()}, {"interp", "linear"}});
  };
  // It spans the whole source, so that the clip can be made longer. Resolve also blackens the end of a shorter one.
  const RationalTime end = parts_of_frames(std::floor(part.source_length * kFrameParts / part.speed + 1e-4), part.rate);
  const RationalTime source_end = part.origin + RationalTime::of(part.source_length, part.rate);
  add_point({}, part.origin);
  add_point(end, source_end);
  // The source can end within the last finished frame.
  const RationalTime clip_end = part.start() + RationalTime::of(part.finished_length, part.rate);
  if (end < clip_end) add_point(clip_end, source_end);
}

Transform inside_multicam(Transform transform, ImageSize multicam) {
  transform.scale /= fitting_scale(transform.picture, multicam);
  transform.picture = multicam;
  return transform;
}

void add_adjust_transform(pugi::xml_node parent, const Transform& transform, const Edit& edit, int shot,
                          Editor editor) {
  const bool for_resolve = editor == Editor::kResolve;
  const FittedTransform fitted =
      for_resolve ? after_fitting_in_resolve(transform, edit, shot) : after_fitting(transform, edit);
  if (fitted.is_neutral()) return;
  // Resolve shrinks a move by as much as the fitted picture is narrower or lower than the frame.
  const double right = for_resolve ? fitted.pan * edit.width : transform.x;
  const double up = for_resolve ? fitted.tilt * edit.height : -transform.y;
  // Both count in hundredths of the frame's height, and the turn is anticlockwise.
  add_element(parent, "adjust-transform",
              {{"position", decimal_text(100 * right / edit.height) + " " + decimal_text(100 * up / edit.height)},
               {"scale", decimal_text(fitted.zoom) + " " + decimal_text(fitted.zoom)},
               {"rotation", -fitted.rotation}});
}

void add_adjust_volume(pugi::xml_node clip, double gain_db, Editor editor) {
  if (gain_db == 0) return;
  // Resolve is reported to drop a level that has a unit.
  add_element(clip, "adjust-volume", {{"amount", decimal_text(gain_db) + (editor == Editor::kResolve ? "" : "dB")}});
}

}  // namespace sav
