#include "media/picture/image_circle.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "media/decode/video_reader.h"

namespace sav {

std::optional<double> find_image_circle(const MediaInfo& media) {
  constexpr int kSide = 160, kLooks = 6, kRings = 50, kBlack = 28;
  std::vector<uint8_t> brightest(size_t{kSide} * kSide);
  VideoReader reader(media);
  for (int look = 0; look < kLooks; ++look) {
    const Image image = reader.image_at(media.duration * (2 * look + 1) / (2 * kLooks), {kSide, kSide});
    for (size_t i = 0; i < image.rgb.size(); ++i) brightest[i / 3] = std::max(brightest[i / 3], image.rgb[i]);
  }

  const VideoInfo& video = media.video.value();
  std::array<double, kRings> black{}, all{};
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column) {
      const double distance =
          std::hypot(((column + 0.5) / kSide - 0.5) * video.width, ((row + 0.5) / kSide - 0.5) * video.height);
      const auto ring = static_cast<size_t>(2 * kRings * distance / std::hypot(video.width, video.height));
      ++all.at(ring);
      black.at(ring) += brightest[row * kSide + column] < kBlack ? 1 : 0;
    }
  }
  // A lens ends at one distance all round. A dark backdrop does not. A corner may hold a burnt-in label.
  constexpr int kLeastBorder = 3, kWidestEdge = 5;
  int border = kRings;
  while (border > 0 && black.at(border - 1) >= 0.8 * all.at(border - 1)) --border;
  if (border > kRings - kLeastBorder) return std::nullopt;
  for (int ring = border - 1; ring >= std::max(border - kWidestEdge, kRings / 4); --ring) {
    if (black.at(ring) <= 0.1 * all.at(ring)) return static_cast<double>(ring) / kRings;
  }
  return std::nullopt;
}

}  // namespace sav
