#include "metrics/frame_labels.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "metrics/mean.h"
#include "metrics/rank_correlation.h"

namespace sav {
namespace {

double squared_deviations(const std::vector<double>& values) {
  const double mean = std::reduce(values.begin(), values.end()) / values.size();
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return sum;
}

std::optional<double> cronbach_alpha(const std::vector<std::vector<double>>& people) {
  if (people.size() < 2) return std::nullopt;
  std::vector<double> totals(people.front().size());
  double own = 0;
  for (const std::vector<double>& person : people) {
    own += squared_deviations(person);
    std::ranges::transform(totals, person, totals.begin(), std::plus());
  }
  const double joint = squared_deviations(totals);
  if (joint == 0) return std::nullopt;
  return people.size() / (people.size() - 1.0) * (1 - own / joint);
}

std::vector<bool> marks_of(const std::vector<double>& person, bool graded) {
  if (graded) return highlights_of(person);
  std::vector<bool> marks(person.size());
  for (size_t i = 0; i < marks.size(); ++i) marks[i] = person[i] > 0;
  return marks;
}

}  // namespace

double highlight_threshold(std::span<const double> scores) {
  std::vector<double> sorted(scores.begin(), scores.end());
  const auto place = sorted.begin() + static_cast<ptrdiff_t>(kHighlightShare * sorted.size());
  std::ranges::nth_element(sorted, place, std::greater());
  return *place;
}

std::vector<bool> highlights_of(std::span<const double> scores) {
  const double threshold = highlight_threshold(scores), lowest = std::ranges::min(scores);
  std::vector<bool> highlights(scores.size());
  for (size_t i = 0; i < scores.size(); ++i) highlights[i] = scores[i] >= threshold && scores[i] > lowest;
  return highlights;
}

double f1_score(const std::vector<bool>& first, const std::vector<bool>& second) {
  double in_both = 0, in_each = 0;
  for (size_t i = 0; i < first.size(); ++i) {
    in_both += first[i] && second[i] ? 1 : 0;
    in_each += (first[i] ? 1 : 0) + (second[i] ? 1 : 0);
  }
  return in_both > 0 ? 2 * in_both / in_each : 0;
}

LabelAgreement agreement_of(const FrameLabels& labels) {
  std::vector<std::vector<bool>> marks;
  Mean f, tau, rho;
  for (size_t one = 0; one < labels.people.size(); ++one) {
    marks.push_back(marks_of(labels.people[one], labels.graded));
    for (size_t other = 0; other < one; ++other) {
      f.add(f1_score(marks[one], marks[other]));
      if (const std::optional<RankCorrelation> alike = rank_correlation(labels.people[one], labels.people[other])) {
        tau.add(alike->tau);
        rho.add(alike->rho);
      }
    }
  }
  return {cronbach_alpha(labels.people), f.value(), tau.value(), rho.value()};
}

LabelAgreement mean_agreement(std::span<const VideoLabelFacts> videos) {
  LabelAgreement all;
  for (const auto figure :
       {&LabelAgreement::alpha, &LabelAgreement::pairwise_f, &LabelAgreement::tau, &LabelAgreement::rho}) {
    Mean mean;
    for (const VideoLabelFacts& video : videos) mean.add(video.agreement.*figure);
    all.*figure = mean.value();
  }
  return all;
}

}  // namespace sav
