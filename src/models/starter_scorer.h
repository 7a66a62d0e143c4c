#pragma once

#include <vector>

#include "director/scorer.h"
#include "models/shoot_cues.h"

namespace sav {

struct StarterOptions {
  double picture_weight = 1;  ///< 0 edits by the words alone.
  double words_weight = 1;    ///< 0 edits by the pictures alone.
  Time opening{};             ///< Leans to a wide camera for this long at first, to show the place. Not a hard rule.
};

/// A sentence of the narration, as the words head heard it.
struct SentenceCue {
  TimeSpan span;  ///< On the shoot's clock.
  float logit = 0;
};

/// The scorer that needs no training: a sum of log-odds from the close-up's picture and from the words being spoken.
/// It is not the paper's model.
class StarterScorer : public Scorer {
 public:
  /// `cues` must outlive this. `sentences` are in order of time. The edit begins at `start`.
  StarterScorer(const ShootCues& cues, std::vector<SentenceCue> sentences, Time start, const StarterOptions& options)
      : cues_(cues), sentences_(std::move(sentences)), start_(start), options_(options) {}

  [[nodiscard]] Time memory() const override { return {}; }
  std::vector<float> score(std::span<const Query> queries) override;
  [[nodiscard]] std::string explain(const Query& query, View shown) const override;

 private:
  /// Log-odds of a close-up.
  struct Terms {
    double picture, words, opening;
  };

  [[nodiscard]] Terms terms(const Query& query) const;
  [[nodiscard]] float picture_logit(int camera, Time time) const;
  [[nodiscard]] float words_logit(Time time) const;

  const ShootCues& cues_;
  std::vector<SentenceCue> sentences_;
  Time start_;
  StarterOptions options_;
};

}  // namespace sav
