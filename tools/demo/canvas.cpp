#include "canvas.h"

#include <algorithm>
#include <span>

#include <opencv2/imgproc.hpp>

namespace sav::demo {
namespace {

constexpr double kNearest = 0.08;  ///< Metres. What is closer to the lens is cut off.
constexpr int kCirclePoints = 28;
constexpr int kFractionBits = 4;  ///< Of a projected point's coordinates.

cv::Vec3b channels_of(Colour colour, double brightness) {
  const auto channel = [&](int shift) { return static_cast<uint8_t>((colour >> shift & 0xFF) * brightness); };
  return {channel(16), channel(8), channel(0)};
}

Colour dimmed(Colour colour, double brightness) {
  const cv::Vec3b rgb = channels_of(colour, brightness);
  return rgb[0] << 16 | rgb[1] << 8 | rgb[2];
}

std::vector<Vec> ring(Vec centre, double radius) {
  std::vector<Vec> points(kCirclePoints);
  for (int i = 0; i < kCirclePoints; ++i) points[i] = centre + around(1.0 * i / kCirclePoints, radius);
  return points;
}

}  // namespace

Canvas::Canvas(ImageSize size, const Camera& camera)
    : image_{size, std::vector<uint8_t>(size_t{3} * size.width * size.height)},
      eye_(camera.eye),
      forward_(unit(camera.target - camera.eye)),
      right_(unit(cross(forward_, {0, 1, 0}))),
      down_(cross(forward_, right_)),
      focal_pixels_(camera.zoom * size.width) {}

Vec Canvas::seen(Vec point) const {
  return {dot(point - eye_, right_), dot(point - eye_, down_), dot(point - eye_, forward_)};
}

cv::Point Canvas::project(Vec seen_point) const {
  const double scale = focal_pixels_ / seen_point.z;
  const cv::Point2d centre((image_.size.width - 1) / 2.0, (image_.size.height - 1) / 2.0);
  return (centre + cv::Point2d(seen_point.x, seen_point.y) * scale) * (1 << kFractionBits);
}

void Canvas::solid(const std::vector<Vec>& corners, Colour colour, double shade) {
  std::vector<Vec> ahead, behind;
  for (const Vec corner : corners) (seen(corner).z >= kNearest ? ahead : behind).push_back(seen(corner));
  std::vector<cv::Point> points, outline;
  for (const Vec a : ahead) {
    points.push_back(project(a));
    for (const Vec b : behind) points.push_back(project(a + (b - a) * ((a.z - kNearest) / (a.z - b.z))));
  }
  if (points.size() < 3) return;
  cv::convexHull(points, outline);
  fill(outline, colour, shade);
}

void Canvas::limb(Vec from, double from_radius, Vec to, double to_radius, Colour colour, double shade) {
  std::vector<Vec> corners;
  for (const Vec offset : ring({}, 1)) {
    const Vec facing_camera = right_ * offset.x + down_ * offset.z;
    corners.push_back(from + facing_camera * from_radius);
    corners.push_back(to + facing_camera * to_radius);
  }
  solid(corners, colour, shade);
}

void Canvas::ball(Vec centre, double radius, Colour colour, double shade) {
  limb(centre, radius, centre, radius, colour, shade);
}

void Canvas::disc(Vec centre, double radius, Colour colour) { solid(ring(centre, radius), colour); }

void Canvas::pot(Vec base, double base_radius, double height, double top_radius, Colour side, Colour top) {
  const Vec rim = base + Vec{0, height, 0};
  std::vector<Vec> corners = ring(base, base_radius);
  for (const Vec point : ring(rim, top_radius)) corners.push_back(point);
  solid(corners, side, 0.2);
  if (eye_.y > rim.y) disc(rim, 0.9 * top_radius, top);
}

void Canvas::box(Vec low, Vec high, Colour colour) {
  const double x = std::clamp(eye_.x, low.x, high.x);
  const double y = std::clamp(eye_.y, low.y, high.y);
  const double z = std::clamp(eye_.z, low.z, high.z);
  if (x != eye_.x) {
    solid({{x, low.y, low.z}, {x, low.y, high.z}, {x, high.y, low.z}, {x, high.y, high.z}}, dimmed(colour, 0.8));
  }
  if (z != eye_.z) {
    solid({{low.x, low.y, z}, {low.x, high.y, z}, {high.x, low.y, z}, {high.x, high.y, z}}, dimmed(colour, 0.9));
  }
  if (y != eye_.y) solid({{low.x, y, low.z}, {low.x, y, high.z}, {high.x, y, low.z}, {high.x, y, high.z}}, colour);
}

void Canvas::fill(const std::vector<cv::Point>& outline, Colour colour, double shade) {
  cv::Mat picture = pixels();
  const cv::Rect exact = cv::boundingRect(outline);
  // With a margin for the smoothed edge.
  const cv::Rect bounds(exact.tl() / (1 << kFractionBits) - cv::Point(2, 2),
                        exact.br() / (1 << kFractionBits) + cv::Point(3, 3));
  const cv::Rect visible = bounds & cv::Rect({}, picture.size());
  if (visible.empty()) return;
  if (shade == 0) {
    cv::fillConvexPoly(picture, outline, channels_of(colour, 1), cv::LINE_AA, kFractionBits);
    return;
  }
  // OpenCV fills with one colour only, so a shaded shape is painted row by row through a mask.
  cv::Mat1b mask = cv::Mat1b::zeros(visible.size());
  std::vector<cv::Point> in_mask = outline;
  for (cv::Point& point : in_mask) point -= visible.tl() * (1 << kFractionBits);
  cv::fillConvexPoly(mask, in_mask, 255, cv::LINE_AA, kFractionBits);
  for (int y = 0; y < visible.height; ++y) {
    const cv::Vec3b paint = channels_of(colour, 1 - shade * (visible.y + y - bounds.y) / bounds.height);
    auto* const row = picture.ptr<cv::Vec3b>(visible.y + y, visible.x);
    const std::span<const uint8_t> covers(mask[y], visible.width);
    for (size_t x = 0; x < covers.size(); ++x) {
      const int cover = covers[x];
      if (cover == 0) continue;
      cv::Vec3b pixel = paint;
      for (int c = 0; c < 3 && cover < 255; ++c) pixel[c] = (paint[c] * cover + row[x][c] * (255 - cover)) / 255;
      row[x] = pixel;
    }
  }
}

void Canvas::smear(int radius) {
  if (radius > 0) cv::blur(pixels(), pixels(), {2 * radius + 1, 1});
}

}  // namespace sav::demo
