#pragma once

#include "core/image.h"

namespace sav {

/// The share of a picture that is of one plain colour: 1 for black, near 1 for lettering on a card, and low for a
/// photograph, whose walls and skies are shaded.
float flatness(const Image& image);

}  // namespace sav
