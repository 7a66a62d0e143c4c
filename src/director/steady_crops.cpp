#include "director/steady_crops.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace sav {
namespace {

/// In moments for which the subject is wholly missed.
constexpr double kMoveCost = 1.4;

/// How much of `box` is in `crop`, 0-1, as a share of what a crop of that size could hold.
double share_held(Crop box, Crop crop) {
  const auto along = [](double begin, double length, double crop_begin, double crop_length) {
    const double both = std::min(begin + length, crop_begin + crop_length) - std::max(begin, crop_begin);
    return std::clamp(both / std::max(std::min(length, crop_length), 1e-6), 0.0, 1.0);
  };
  return along(box.x, box.width, crop.x, crop.width) * along(box.y, box.height, crop.y, crop.height);
}

/// How well `crop` frames the moment: near 1 at best, and near 0 if it holds nobody.
double framing_merit(const Subjects& moment, Crop crop) {
  const auto off_centre = [&](Crop box, double wanted_y) {
    return std::hypot((box.x + box.width / 2 - crop.x) / crop.width - 0.5,
                      (box.y + box.height / 2 - crop.y) / crop.height - wanted_y);
  };
  const double face = moment.face ? share_held(*moment.face, crop) : 0;
  const double hands = moment.hands ? share_held(*moment.hands, crop) : 0;
  const double hands_share = !moment.face ? 1 : !moment.hands ? 0 : moment.hands_share;
  // Either is far better than neither, and half a face is worse than none.
  double merit = 0.4 * std::max(face, hands) + 0.6 * std::lerp(face, hands, hands_share) - 1.2 * face * (1 - face);
  // Eyes belong on the upper third.
  if (moment.face) merit -= 0.25 * (1 - hands_share) * off_centre(*moment.face, 0.35);
  if (moment.hands) merit -= 0.25 * hands_share * off_centre(*moment.hands, 0.55);
  // With nobody in sight, the middle is the best guess.
  return merit - 0.01 * off_centre({}, 0.5);
}

std::vector<Crop> candidate_crops(const CropRoom& room) {
  const auto places = [](double begin, double slack, double step) {
    const int steps = 2 * static_cast<int>(std::ceil(std::max(slack, 0.0) / step / 2));
    std::vector<double> values{begin};
    for (int i = 1; i <= steps; ++i) values.push_back(begin + slack * i / steps);
    return values;
  };
  std::vector<Crop> crops;
  for (const double x : places(room.area.x, room.area.width - room.width, 0.02)) {
    for (const double y : places(room.area.y, room.area.height - room.height, 0.03))
      crops.push_back({x, y, room.width, room.height});
  }
  return crops;
}

}  // namespace

std::vector<SteadyCrop> steady_crops(std::span<const Subjects> moments, const CropRoom& room, size_t least_moments) {
  const std::vector<Crop> crops = candidate_crops(room);
  const size_t count = moments.size(), least = std::clamp<size_t>(least_moments, 1, count);

  // A Viterbi search with a least duration. `best[end]` is the best way to frame the moments before `end`.
  struct Ending {
    double merit = -std::numeric_limits<double>::infinity();
    size_t first = 0, crop = 0;
  };
  std::vector<Ending> best(count + 1), running(crops.size());
  best.front().merit = 0;
  std::vector<double> recent(crops.size());  // By crop: the merit of the last `least` moments.
  for (size_t end = 1; end <= count; ++end) {
    for (size_t crop = 0; crop < crops.size(); ++crop) {
      const double merit = framing_merit(moments[end - 1], crops[crop]);
      running[crop].merit += merit;
      recent[crop] += merit - (end > least ? framing_merit(moments[end - 1 - least], crops[crop]) : 0);
      if (end < least) continue;
      const double moved = best[end - least].merit + recent[crop] - kMoveCost;
      if (moved > running[crop].merit) running[crop] = {moved, end - least, crop};
      if (running[crop].merit > best[end].merit) best[end] = running[crop];
    }
  }
  std::vector<SteadyCrop> path;
  for (size_t end = count; end > 0; end = best[end].first) path.push_back({best[end].first, crops[best[end].crop]});
  std::ranges::reverse(path);
  return path;
}

}  // namespace sav
