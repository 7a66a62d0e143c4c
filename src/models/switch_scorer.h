#pragma once

#include "corpus/sample.h"
#include "director/scorer.h"
#include "models/switch_model.h"

namespace sav {

/// A detector or selector looking at one scene. All that it is given must outlive it.
class SwitchScorer : public Scorer {
 public:
  SwitchScorer(const SwitchModel& model, const SampleOptions& options, const Scene& scene)
      : model_(model), options_(options), scene_(scene) {}

  [[nodiscard]] Time memory() const override { return options_.memory(); }
  std::vector<float> score(std::span<const Query> queries) override;

 private:
  const SwitchModel& model_;
  const SampleOptions& options_;
  const Scene& scene_;
};

}  // namespace sav
