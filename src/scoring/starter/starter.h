#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "cues/shoot_cues.h"
#include "cues/speech_cues.h"
#include "scoring/view_model.h"

namespace sav {

struct StarterOptions {
  double picture_weight = 1;  ///< 0 edits by the words alone.
  double words_weight = 1;    ///< 0 edits by the pictures alone.
  Time opening{};             ///< Leans to a wide camera for this long at first, to show the place. Not a hard rule.
};

/// The model that needs no training: a sum of log-odds from the close-up's picture and from the words being spoken.
/// It is not the paper's model.
class Starter : public ViewModel {
 public:
  /// `cues` is null for an edited video. Without an `edit_start` there is no opening.
  Starter(std::shared_ptr<const ShootCues> cues, std::vector<SentenceCues> sentences, const CueWeights& weights,
          std::optional<Time> edit_start, const StarterOptions& options)
      : cues_(std::move(cues)),
        sentences_(std::move(sentences)),
        weights_(weights),
        edit_start_(edit_start),
        options_(options) {}

  [[nodiscard]] Time memory() const override { return {}; }
  std::vector<float> p_ego(std::span<const ViewQuery> queries) override;
  [[nodiscard]] std::string explain(const ViewQuery& query, View shown) const override;

 private:
  /// Log-odds of a close-up.
  struct Terms {
    double picture, words, opening;
  };

  [[nodiscard]] Terms terms(const ViewQuery& query) const;

  std::shared_ptr<const ShootCues> cues_;
  std::vector<SentenceCues> sentences_;
  CueWeights weights_;
  std::optional<Time> edit_start_;
  StarterOptions options_;
};

}  // namespace sav
