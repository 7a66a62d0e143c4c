#pragma once

#include "canvas.h"

namespace sav::demo {

/// What never moves and is behind all else, so that a fixed camera needs it only once.
void draw_room(Canvas& canvas);

/// The presenter, the table and the pizza at time `t`. A camera on the presenter's head sees only the arms.
/// `mouth` is how far that is open, from 0 to 1.
void draw_action(Canvas& canvas, double t, double mouth, bool from_head);

}  // namespace sav::demo
