#pragma once

#include <array>
#include <vector>

#include "features/cue_weights.h"
#include "features/narration_features.h"
#include "models/kind_classifier.h"
#include "models/stored_model.h"

namespace sav {

/// What the heads hear in one sentence.
struct SentenceCues {
  TimeSpan span;    ///< On the shoot's clock.
  float logit = 0;  ///< The log-odds that it calls for a close-up. Zero if no classifier suits the text encoder.
  std::array<float, KindClassifier::kKinds> kinds{};  ///< Probabilities. Likewise.
  float key_step = 0;                                 ///< Likewise.

  [[nodiscard]] float p(SentenceKind kind) const { return kinds[static_cast<int>(kind)]; }
};

/// In order of time.
std::vector<SentenceCues> sentence_cues(const NarrationFeatures& narration, const StoredModel& model);

/// The sentence that bears on a moment.
struct Heard {
  SentenceCues sentence;
  float strength = 0;  ///< 1 while it is spoken, and fading afterwards. Chatter says nothing about the picture.

  /// The log-odds that the words call for a close-up.
  [[nodiscard]] float close_up_logit(const CueWeights& weights) const;
  /// 0-1: how surely someone is addressing the viewer.
  [[nodiscard]] float talk() const {
    return strength * (sentence.p(SentenceKind::kTalk) + sentence.p(SentenceKind::kAside));
  }
};

Heard heard_at(const std::vector<SentenceCues>& sentences, Time time, const CueWeights& weights);

/// For the view that would begin at `time`. Cuts fall in the pause before a sentence, so this listens a little later.
inline Heard heard_from(const std::vector<SentenceCues>& sentences, Time time, const CueWeights& weights) {
  return heard_at(sentences, time + std::chrono::milliseconds(250), weights);
}

}  // namespace sav
