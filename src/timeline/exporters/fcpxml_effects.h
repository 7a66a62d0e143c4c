// The elements that retime, place and level a clip of FCPXML. The DTD wants them in this order.
#pragma once

#include "sav/export.h"
#include "timeline/exporters/rational_time.h"
#include "timeline/exporters/transform.h"
#include "timeline/exporters/xml.h"

namespace sav {

/// What a clip plays of a file or a multicam clip.
struct PlayedPart {
  FrameRate rate;
  RationalTime origin;        ///< The time of the source's first frame.
  int64_t source_length = 0;  ///< In frames, as is `begin`.
  int64_t begin = 0;
  int64_t finished_length = 0;
  double speed = 1;

  /// The clip's `start`. Its markers and connected clips count finished frames from there.
  [[nodiscard]] RationalTime start() const;
};

/// Adds nothing at a speed of 1.
void add_time_map(pugi::xml_node clip, const PlayedPart& part);

/// The same placement for a picture that has first been fitted into the frame of a multicam clip.
Transform inside_multicam(Transform transform, ImageSize multicam);

/// Adds nothing where the program's own fitting is enough. Throws as after_fitting_in_resolve() does.
void add_adjust_transform(pugi::xml_node parent, const Transform& transform, const Edit& edit, int shot, Editor editor);

/// Adds nothing at 0 dB.
void add_adjust_volume(pugi::xml_node clip, double gain_db, Editor editor);

}  // namespace sav
