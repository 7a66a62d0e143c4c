#pragma once

#include <cstdint>
#include <vector>

#include <opencv2/core.hpp>

#include "core/image.h"
#include "geometry.h"

namespace sav::demo {

using Colour = uint32_t;  ///< 0xRRGGBB.

struct Camera {
  Vec eye, target;
  double zoom = 1;  ///< The focal length, in picture widths.
};

/// Paints convex solids as a camera sees them, each over those before.
class Canvas {
 public:
  Canvas(ImageSize size, const Camera& camera);

  [[nodiscard]] const Image& image() const { return image_; }
  [[nodiscard]] Vec eye() const { return eye_; }

  /// The convex hull of `corners`. It darkens by `shade` from top to bottom.
  void solid(const std::vector<Vec>& corners, Colour colour, double shade = 0);
  /// Two balls and all between them.
  void limb(Vec from, double from_radius, Vec to, double to_radius, Colour colour, double shade = 0.12);
  void ball(Vec centre, double radius, Colour colour, double shade = 0.12);
  /// A level circle.
  void disc(Vec centre, double radius, Colour colour);
  /// An upright pot that stands on `base`, with a top of another colour.
  void pot(Vec base, double base_radius, double height, double top_radius, Colour side, Colour top);
  /// The faces that the camera sees of a box along the axes.
  void box(Vec low, Vec high, Colour colour);

  /// Smears the picture sideways, as a fast pan does.
  void smear(int radius);

 private:
  /// To the camera's axes: right, down and forward.
  [[nodiscard]] Vec seen(Vec point) const;
  /// To pixels, in fixed point.
  [[nodiscard]] cv::Point project(Vec seen_point) const;
  /// A view of the image for OpenCV to draw in.
  cv::Mat pixels() { return {image_.size.height, image_.size.width, CV_8UC3, image_.rgb.data()}; }
  void fill(const std::vector<cv::Point>& outline, Colour colour, double shade);

  Image image_;
  Vec eye_, forward_, right_, down_;
  double focal_pixels_;
};

}  // namespace sav::demo
