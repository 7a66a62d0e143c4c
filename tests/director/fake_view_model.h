#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "scoring/two_view_scorer.h"

namespace sav::testing {

/// Answers with a function, and keeps the batches that it was asked.
class FakeViewModel : public ViewModel {
 public:
  explicit FakeViewModel(std::function<float(const ViewQuery&)> answer, Time memory = {})
      : answer_(std::move(answer)), memory_(memory) {}

  [[nodiscard]] Time memory() const override { return memory_; }

  std::vector<float> p_ego(std::span<const ViewQuery> queries) override {
    batches.emplace_back(queries.begin(), queries.end());
    std::vector<float> scores;
    for (const ViewQuery& query : queries) scores.push_back(answer_(query));
    return scores;
  }

  [[nodiscard]] std::string explain(const ViewQuery& /*query*/, View shown) const override {
    return shown == View::kEgo ? "hands at work" : "";
  }

  std::vector<std::vector<ViewQuery>> batches;

 private:
  std::function<float(const ViewQuery&)> answer_;
  Time memory_;
};

/// `model` must outlive the result.
inline TwoViewScorer scorer_of(const Shoot& shoot, FakeViewModel& model, const TwoViewScorer::RateCamera& rate = {}) {
  return {shoot, std::shared_ptr<ViewModel>(&model, [](ViewModel*) {}), rate};
}

}  // namespace sav::testing
