#include "metrics/summary_metrics.h"

#include <cmath>
#include <numeric>

#include "core/seeds.h"
#include "metrics/bootstrap.h"
#include "metrics/mean.h"
#include "metrics/rank_correlation.h"
#include "metrics/ranking.h"

namespace sav {
namespace {

int64_t summary_size(int64_t segments) { return std::max<int64_t>(std::lround(kHighlightShare * segments), 1); }

void measure_retrieval(const std::vector<double>& scores, const std::vector<bool>& wanted, SummaryMeasures& measures) {
  // Operating points are of retrieving ego, which here stands for a highlight.
  std::vector<Prediction> frames(scores.size());
  for (size_t i = 0; i < frames.size(); ++i) frames[i] = {wanted[i] ? View::kEgo : View::kExo, scores[i]};
  double recall = 0;
  int step = 0;
  for (const OperatingPoint& point : operating_points(std::move(frames))) {
    measures.pr_area += (point.recall - recall) * point.precision;
    recall = point.recall;
    while (step + 0.5 <= recall * SummaryMeasures::kRecallSteps) measures.precisions[step++] = point.precision;
  }
}

}  // namespace

std::vector<double> segment_means(std::span<const double> frame_scores, Segments segments) {
  std::vector<Mean> means(segments.count());
  for (size_t i = 0; i < frame_scores.size(); ++i) {
    means[segments.of_frame(i, frame_scores.size())].add(frame_scores[i]);
  }
  std::vector<double> values(means.size());
  // Rounded, so that equal scores stay equal over different numbers of frames.
  std::ranges::transform(means, values.begin(), [](Mean mean) { return static_cast<float>(mean.value().value_or(0)); });
  return values;
}

std::vector<bool> top_segments(std::span<const double> scores) {
  std::vector<size_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t index) { return scores[index]; });
  std::vector<bool> kept(scores.size());
  for (int64_t i = 0; i < summary_size(std::ssize(scores)); ++i) kept[order[i]] = true;
  return kept;
}

std::vector<double> uniform_scores(int64_t segments) {
  std::vector<double> scores(segments);
  const int64_t kept = summary_size(segments);
  for (int64_t i = 0; i < kept; ++i) scores[(2 * i + 1) * segments / (2 * kept)] = 1;
  return scores;
}

std::vector<double> random_scores(int64_t segments, uint64_t seed) {
  std::vector<double> scores(segments);
  for (int64_t i = 0; i < segments; ++i) scores[i] = derived_seed(seed, i) * 0x1p-64;
  return scores;
}

SummaryMeasures measure_summary(std::span<const double> scores, Segments segments, const FrameLabels& labels) {
  const size_t frames = labels.scores.size();
  const std::vector<bool> top = top_segments(scores), wanted = highlights_of(labels.scores);
  std::vector<double> frame_scores(frames);
  std::vector<bool> kept(frames);
  for (size_t i = 0; i < frames; ++i) {
    const int64_t segment = segments.of_frame(i, frames);
    frame_scores[i] = scores[segment];
    kept[i] = top[segment];
  }
  SummaryMeasures measures{.f_measure = f1_score(kept, wanted)};
  measure_retrieval(frame_scores, wanted, measures);

  const std::span references = labels.graded ? std::span(labels.people) : std::span(&labels.scores, 1);
  for (const std::vector<double>& reference : references) {
    const RankCorrelation alike = rank_correlation(frame_scores, reference).value_or(RankCorrelation{});
    measures.tau += alike.tau / references.size();
    measures.rho += alike.rho / references.size();
  }
  return measures;
}

SummaryMeasures mean_measures(std::span<const SummaryMeasures> all) {
  SummaryMeasures mean;
  for (const SummaryMeasures& one : all) {
    for (const auto figure :
         {&SummaryMeasures::f_measure, &SummaryMeasures::pr_area, &SummaryMeasures::tau, &SummaryMeasures::rho}) {
      mean.*figure += one.*figure / all.size();
    }
    for (size_t i = 0; i < mean.precisions.size(); ++i) mean.precisions[i] += one.precisions[i] / all.size();
  }
  return mean;
}

HighlightScores score_summaries(std::string scorer, std::span<const SummaryMeasures> videos, int resamples,
                                uint64_t seed) {
  const auto score = [&](double SummaryMeasures::* figure, double scale) {
    BootstrapDraws draws(videos.size(), seed);
    std::vector<double> means(videos.size() >= kLeastBootstrapUnits ? resamples : 0);
    for (double& mean : means) {
      const std::span<const int> counts = draws.next();
      for (size_t i = 0; i < videos.size(); ++i) mean += scale * counts[i] * videos[i].*figure / videos.size();
    }
    return Score{scale * mean_measures(videos).*figure, percentile_interval(means)};
  };
  return {std::move(scorer), score(&SummaryMeasures::f_measure, 100), score(&SummaryMeasures::pr_area, 1),
          score(&SummaryMeasures::tau, 1), score(&SummaryMeasures::rho, 1)};
}

}  // namespace sav
