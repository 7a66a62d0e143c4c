#pragma once

#include "corpus/scene.h"
#include "models/starter_scorer.h"
#include "nn/weights.h"

namespace sav {

/// What the words head of `model` hears in each sentence.
std::vector<SentenceCue> hear_sentences(const SpeechFeatures& speech, const Weights& model);

/// The starter as the director weighs it, with the two candidates' ratings added to its log-odds. For evaluation, where
/// there is no director. `scene` must outlive it.
class RatedStarter : public Scorer {
 public:
  RatedStarter(const Scene& scene, const Weights& model, const StarterOptions& options);

  [[nodiscard]] Time memory() const override { return {}; }
  std::vector<float> score(std::span<const Query> queries) override;

 private:
  ShootCues cues_;
  StarterScorer starter_;
};

}  // namespace sav
