#include "metrics/operating_points.h"

#include <algorithm>

namespace sav {

std::vector<OperatingPoint> operating_points(std::vector<Prediction> predictions) {
  const auto all_ego = static_cast<double>(std::ranges::count(predictions, View::kEgo, &Prediction::truth));
  const double all_exo = static_cast<double>(predictions.size()) - all_ego;
  if (all_ego == 0 || all_exo == 0) return {};
  std::ranges::sort(predictions, std::greater(), &Prediction::p_ego);
  std::vector<OperatingPoint> points;
  double ego = 0, exo = 0;
  for (size_t i = 0; i < predictions.size(); ++i) {
    ++(predictions[i].truth == View::kEgo ? ego : exo);
    if (i + 1 < predictions.size() && predictions[i + 1].p_ego == predictions[i].p_ego) continue;
    points.push_back({ego / all_ego, exo / all_exo, ego / (ego + exo)});
  }
  return points;
}

}  // namespace sav
