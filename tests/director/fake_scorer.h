#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "director/scorer.h"

namespace sav::testing {

/// Answers with a function, and keeps the batches that it was asked.
class FakeScorer : public Scorer {
 public:
  explicit FakeScorer(std::function<float(const Query&)> p_ego, Time memory = {})
      : p_ego_(std::move(p_ego)), memory_(memory) {}

  [[nodiscard]] Time memory() const override { return memory_; }

  std::vector<float> score(std::span<const Query> queries) override {
    batches.emplace_back(queries.begin(), queries.end());
    std::vector<float> scores;
    for (const Query& query : queries) scores.push_back(p_ego_(query));
    return scores;
  }

  [[nodiscard]] std::string explain(const Query& /*query*/, View shown) const override {
    return shown == View::kEgo ? "hands at work" : "";
  }

  std::vector<std::vector<Query>> batches;

 private:
  std::function<float(const Query&)> p_ego_;
  Time memory_;
};

}  // namespace sav::testing
