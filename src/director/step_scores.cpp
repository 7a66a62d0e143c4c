#include "director/step_scores.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/interrupt.h"
#include "sav/error.h"

namespace sav {

StepScores::StepScores(Scorer& scorer, const std::vector<Step>& steps, double close_up_bias)
    : scorer_(scorer), steps_(steps), close_up_bias_(close_up_bias) {
  if (memory() <= Time{0}) by_step_ = along({});
}

Query StepScores::query(int step, std::vector<Showing> history) const {
  return {steps_[step].time, steps_[step].cameras, std::move(history), close_up_bias_};
}

std::span<const CameraScores> StepScores::at(int step, const std::vector<std::vector<Showing>>& histories) {
  if (!by_step_.empty()) return {&by_step_[step], 1};
  std::vector<Query> queries;
  queries.reserve(histories.size());
  for (const std::vector<Showing>& history : histories) queries.push_back(query(step, history));
  latest_ = ask(queries);
  return latest_;
}

std::vector<CameraScores> StepScores::along(const Path& path) const {
  constexpr size_t kBatchSize = 1024;
  if (!by_step_.empty()) return by_step_;
  std::vector<CameraScores> scores;
  for (int step = 0; step < std::ssize(steps_);) {
    std::vector<Query> batch;
    for (; step < std::ssize(steps_) && batch.size() < kBatchSize; ++step) {
      const auto latest = static_cast<int>(std::ranges::lower_bound(path, step, {}, &Cut::step) - path.begin()) - 1;
      batch.push_back(query(step, history_before(step, memory(), path, latest, steps_)));
    }
    std::ranges::move(ask(batch), std::back_inserter(scores));
  }
  return scores;
}

std::vector<CameraScores> StepScores::ask(const std::vector<Query>& queries) const {
  throw_if_interrupted();
  std::vector<CameraScores> scores = scorer_.score(queries);
  for (size_t i = 0; i < queries.size(); ++i) {
    for (const CameraScore& score : scores.at(i)) {
      if (std::isfinite(score.value)) continue;
      throw SystemError(fmt::format("the scorer gave {} at {}", score.value, format_time(queries[i].span.begin)));
    }
  }
  return scores;
}

}  // namespace sav
