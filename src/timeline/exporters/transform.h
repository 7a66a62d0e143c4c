// A crop and a camera's rotation, as editing programs state them: the whole picture is scaled, turned and moved.
#pragma once

#include "core/image.h"
#include "timeline/events.h"

namespace sav {

/// The picture starts upright in the middle of the frame, and is scaled and turned about its own middle.
struct Transform {
  ImageSize picture;    ///< As its file displays it.
  double scale = 1;     ///< Pixels of the frame for each of the picture.
  int rotation = 0;     ///< Clockwise, in degrees.
  double x = 0, y = 0;  ///< How far it is then moved right and down, in pixels of the frame.
};

/// Whether the two differ only by rounding.
bool is_alike(const Transform& a, const Transform& b);

/// Where a picture event lies in the finished frame.
Transform transform_of(const Event& event, const Edit& edit);

/// The scale at which all of `picture` just fits into `frame`.
double fitting_scale(ImageSize picture, ImageSize frame);

/// A transform for a program that first fits the picture into the frame by itself.
struct FittedTransform {
  double zoom = 1;
  int rotation = 0;          ///< Clockwise.
  double pan = 0, tilt = 0;  ///< Right and up, as shares of the fitted picture's width and height.

  /// Whether the program's fitting is all that it takes.
  [[nodiscard]] bool is_neutral() const;
};

FittedTransform after_fitting(const Transform& transform, const Edit& edit);

/// As after_fitting(), or throws an Error if Resolve cannot move the picture of the shot with this index so far.
FittedTransform after_fitting_in_resolve(const Transform& transform, const Edit& edit, int shot);

}  // namespace sav
