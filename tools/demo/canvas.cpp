#include "canvas.h"

#include <array>
#include <limits>

namespace sav::demo {
namespace {

constexpr double kNearest = 0.08;  ///< Metres. What is closer to the lens is cut off.
constexpr int kCirclePoints = 28;
constexpr int kLinesPerRow = 4;  ///< Edges are smoothed by measuring each row of pixels along this many lines.
constexpr double kInfinity = std::numeric_limits<double>::infinity();

std::array<uint8_t, 3> channels_of(Colour colour, double brightness) {
  const auto channel = [&](int shift) { return static_cast<uint8_t>((colour >> shift & 0xFF) * brightness); };
  return {channel(16), channel(8), channel(0)};
}

Colour dimmed(Colour colour, double brightness) {
  const auto [red, green, blue] = channels_of(colour, brightness);
  return red << 16 | green << 8 | blue;
}

std::vector<Vec> ring(Vec centre, double radius) {
  std::vector<Vec> points(kCirclePoints);
  for (int i = 0; i < kCirclePoints; ++i) points[i] = centre + around(1.0 * i / kCirclePoints, radius);
  return points;
}

/// The part of a level line that lies inside a shape.
struct Chord {
  double left = kInfinity, right = -kInfinity;
};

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

Canvas::Point Canvas::project(Vec seen_point) const {
  const double scale = focal_pixels_ / seen_point.z;
  return {image_.size.width / 2.0 + seen_point.x * scale, image_.size.height / 2.0 + seen_point.y * scale};
}

void Canvas::solid(const std::vector<Vec>& corners, Colour colour, double shade) {
  std::vector<Vec> ahead, behind;
  for (const Vec corner : corners) (seen(corner).z >= kNearest ? ahead : behind).push_back(seen(corner));
  std::vector<Point> points;
  for (const Vec a : ahead) {
    points.push_back(project(a));
    for (const Vec b : behind) points.push_back(project(a + (b - a) * ((a.z - kNearest) / (a.z - b.z))));
  }
  if (points.size() >= 3) fill(convex_hull(std::move(points)), colour, shade);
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

std::vector<Canvas::Point> Canvas::convex_hull(std::vector<Point> points) {
  std::sort(points.begin(), points.end());
  std::vector<Point> hull;
  for (int side = 0; side < 2; ++side) {
    const size_t start = hull.size();
    for (const Point p : points) {
      while (hull.size() >= start + 2) {
        const Point a = hull[hull.size() - 2], b = hull.back();
        if ((b.x - a.x) * (p.y - a.y) > (b.y - a.y) * (p.x - a.x)) break;
        hull.pop_back();
      }
      hull.push_back(p);
    }
    hull.pop_back();
    std::ranges::reverse(points);
  }
  return hull;
}

void Canvas::fill(const std::vector<Point>& outline, Colour colour, double shade) {
  const auto [width, height] = image_.size;
  const auto within = [](double value, int limit) { return static_cast<int>(std::clamp<double>(value, 0, limit)); };
  const auto [top, bottom] = std::ranges::minmax(outline, {}, &Point::y);
  const int first_row = within(top.y, height), end_row = within(bottom.y + 1, height);
  const int first_line = first_row * kLinesPerRow;
  std::vector<Chord> chords((end_row - first_row) * kLinesPerRow);
  for (size_t i = 0; i < outline.size(); ++i) {
    const Point a = outline[i], b = outline[(i + 1) % outline.size()];
    const auto line_from = [&](double y) { return within(std::ceil(y * kLinesPerRow), end_row * kLinesPerRow); };
    for (int line = line_from(std::min(a.y, b.y)), end = line_from(std::max(a.y, b.y)); line < end; ++line) {
      const double x = a.x + (b.x - a.x) * (1.0 * line / kLinesPerRow - a.y) / (b.y - a.y);
      Chord& chord = chords[line - first_line];
      chord = {std::min(chord.left, x), std::max(chord.right, x)};
    }
  }

  for (int y = first_row; y < end_row; ++y) {
    const Chord* lines = &chords[(y - first_row) * kLinesPerRow];
    Chord touched, covered{-kInfinity, kInfinity};
    for (int i = 0; i < kLinesPerRow; ++i) {
      touched = {std::min(touched.left, lines[i].left), std::max(touched.right, lines[i].right)};
      covered = {std::max(covered.left, lines[i].left), std::min(covered.right, lines[i].right)};
    }
    const auto paint = channels_of(colour, 1 - shade * std::clamp((y - top.y) / (bottom.y - top.y + 1), 0.0, 1.0));
    const int covered_begin = within(covered.left + 1, width), covered_end = within(covered.right, width);
    uint8_t* row = &image_.rgb[3 * y * width];
    for (int x = covered_begin; x < covered_end; ++x) std::ranges::copy(paint, row + 3 * x);
    for (int x = within(touched.left, width), end = within(touched.right + 1, width); x < end; ++x) {
      if (x == covered_begin && covered_end > x) x = covered_end;
      if (x == end) break;
      double share = 0;
      for (int i = 0; i < kLinesPerRow; ++i) {
        share += std::max(0.0, std::min(x + 1.0, lines[i].right) - std::max(1.0 * x, lines[i].left)) / kLinesPerRow;
      }
      for (int c = 0; c < 3; ++c) row[3 * x + c] += static_cast<int>((paint[c] - row[3 * x + c]) * share);
    }
  }
}

void Canvas::smear(int radius) {
  if (radius == 0) return;
  const auto [width, height] = image_.size;
  std::vector<int> sums(3 * (width + 1));  // Of the pixels to the left, per channel.
  for (int y = 0; y < height; ++y) {
    uint8_t* row = &image_.rgb[3 * y * width];
    for (int i = 0; i < 3 * width; ++i) sums[i + 3] = sums[i] + row[i];
    for (int x = 0; x < width; ++x) {
      const int begin = std::max(0, x - radius), end = std::min(width, x + radius + 1);
      for (int c = 0; c < 3; ++c) row[3 * x + c] = (sums[3 * end + c] - sums[3 * begin + c]) / (end - begin);
    }
  }
}

}  // namespace sav::demo
