#include "director/view_odds.h"

#include <fmt/format.h>

#include "core/interrupt.h"
#include "sav/error.h"

namespace sav {
namespace {

constexpr size_t kBatchSize = 1024;
constexpr double kLeastProbability = 1e-4;

double clamped(double probability) { return std::clamp(probability, kLeastProbability, 1 - kLeastProbability); }

/// P(ego) where there is no choice of view: the view on screen is certain, so it adds nothing to the score.
double forced(const Step& step) { return step.ego_camera >= 0 ? 1 : 0; }

}  // namespace

ViewOdds::ViewOdds(Scorer& scorer, const std::vector<Step>& steps, double close_up_bias)
    : scorer_(scorer), steps_(steps), close_up_bias_(close_up_bias) {
  if (scorer.memory() <= Time{0}) by_step_ = ask_along({});
}

Query ViewOdds::query(int step, std::vector<PastShot> history) const {
  return {steps_[step].time.begin, std::move(history), steps_[step].ego_camera, steps_[step].exo_camera};
}

Query ViewOdds::query_along(const Path& path, int step) const {
  const auto latest = static_cast<int>(std::ranges::lower_bound(path, step, {}, &Cut::step) - path.begin()) - 1;
  return query(step, history_before(step, scorer_.memory(), path, latest, steps_));
}

std::vector<double> ViewOdds::at(int step, std::span<const Query> queries) {
  if (by_step_.empty() && steps_[step].has_both_views()) return ask(queries);
  return std::vector<double>(queries.size(), by_step_.empty() ? forced(steps_[step]) : by_step_[step]);
}

std::vector<double> ViewOdds::along(const Path& path) { return by_step_.empty() ? ask_along(path) : by_step_; }

std::vector<double> ViewOdds::ask_along(const Path& path) {
  std::vector<double> p_ego(steps_.size());
  for (int step = 0; step < std::ssize(steps_);) {
    std::vector<int> asked;
    std::vector<Query> batch;
    for (; step < std::ssize(steps_) && batch.size() < kBatchSize; ++step) {
      p_ego[step] = forced(steps_[step]);
      if (!steps_[step].has_both_views()) continue;
      asked.push_back(step);
      batch.push_back(query_along(path, step));
    }
    const std::vector<double> answers = ask(batch);
    for (size_t i = 0; i < asked.size(); ++i) p_ego[asked[i]] = answers[i];
  }
  return p_ego;
}

std::vector<double> ViewOdds::ask(std::span<const Query> queries) {
  if (queries.empty()) return {};
  throw_if_interrupted();
  const std::vector<float> scores = scorer_.score(queries);
  if (scores.size() != queries.size()) {
    throw SystemError(fmt::format("the scorer gave {} answers to {} queries", scores.size(), queries.size()));
  }
  std::vector<double> p_ego(scores.size());
  for (size_t i = 0; i < scores.size(); ++i) {
    if (!std::isfinite(scores[i])) {
      throw SystemError(
          fmt::format("the scorer gave {} as a probability at {}", scores[i], format_time(queries[i].time)));
    }
    const double p = clamped(scores[i]);
    p_ego[i] = clamped(logistic(std::log(p / (1 - p)) + close_up_bias_));
  }
  return p_ego;
}

}  // namespace sav
