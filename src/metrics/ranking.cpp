#include "metrics/ranking.h"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace sav {
namespace {

/// The total weight of the samples of each true view.
struct ViewWeights {
  int64_t ego = 0;
  int64_t exo = 0;

  void add(View truth, int64_t weight) {
    const int64_t as_ego = truth == View::kEgo ? weight : 0;
    ego += as_ego;
    exo += weight - as_ego;
  }
  [[nodiscard]] int64_t both() const { return ego + exo; }
  ViewWeights operator+(const ViewWeights& other) const { return {ego + other.ego, exo + other.exo}; }
  ViewWeights operator-(const ViewWeights& other) const { return {ego - other.ego, exo - other.exo}; }
};

double ratio(int64_t part, int64_t whole) { return static_cast<double>(part) / static_cast<double>(whole); }

}  // namespace

Ranking::Ranking(std::vector<Sample> samples) : samples_(std::move(samples)) {
  std::ranges::sort(samples_, std::ranges::greater(), [](const Sample& sample) { return sample.prediction.p_ego; });
}

std::optional<RankingMetrics> Ranking::measure(std::span<const int> weights) const {
  ViewWeights total;
  for (const Sample& sample : samples_) total.add(sample.prediction.truth, weights[sample.unit]);
  if (total.ego == 0 || total.exo == 0) return std::nullopt;

  ViewWeights above;
  ViewWeights called_ego;
  int64_t half_pairs = 0;  // An ego above an exo counts two, a tie one.
  double ego_precisions = 0;
  double exo_precisions = 0;
  for (auto next = samples_.begin(); next != samples_.end();) {
    const Prediction threshold = next->prediction;
    ViewWeights tied;
    do {
      tied.add(next->prediction.truth, weights[next->unit]);
      ++next;
    } while (next != samples_.end() && next->prediction.p_ego == threshold.p_ego);
    if (tied.both() == 0) continue;

    // Exo is retrieved from the bottom of the same ranking: scoring it by 1 - p would merge tiny probabilities.
    const ViewWeights from_top = above + tied;
    const ViewWeights from_bottom = total - above;
    ego_precisions += ratio(tied.ego * from_top.ego, from_top.both());
    exo_precisions += ratio(tied.exo * from_bottom.exo, from_bottom.both());
    half_pairs += tied.exo * (above.ego + from_top.ego);
    if (threshold.predicted() == View::kEgo) called_ego = from_top;
    above = from_top;
  }
  return RankingMetrics{
      .accuracy = (ratio(called_ego.ego, total.ego) + ratio(total.exo - called_ego.exo, total.exo)) / 2,
      .auc = ratio(half_pairs, 2 * total.ego * total.exo),
      .ap = (ego_precisions / static_cast<double>(total.ego) + exo_precisions / static_cast<double>(total.exo)) / 2};
}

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
