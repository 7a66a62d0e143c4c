#pragma once

#include <memory>
#include <optional>

#include "cues/speech_cues.h"
#include "models/heads.h"
#include "samples/sample.h"
#include "scoring/view_model.h"

namespace sav {

/// The few cues that predict an editor's next view from an hour of video. Each is 0 if its input is missing or off.
class NextViewCues {
 public:
  /// The starter's log-odds for the words; the last view, as 1 for ego and -1 for exo; the mean of that over the
  /// history; and the view classifier's log-odds for the last frame and over the past frames.
  static constexpr int kCount = 5;
  using Row = std::array<float, kCount>;

  /// `analyzed` must outlive this.
  NextViewCues(const AnalyzedShoot& analyzed, const StoredModel& model, const SampleOptions& options);

  [[nodiscard]] Time memory() const { return options_.memory(); }
  [[nodiscard]] Row at(const ViewQuery& query) const;

 private:
  const AnalyzedShoot& analyzed_;
  SampleOptions options_;
  std::vector<SentenceCues> sentences_;
  CueWeights weights_;
  std::optional<ViewClassifier> classifier_;
};

/// Predicts the next view of an edit from its true history: a linear head on those cues, mixed with a network.
class NextViewModel : public ViewModel {
 public:
  /// `network` may be null if its weight is 0.
  NextViewModel(NextViewCues cues, LinearHead head, std::shared_ptr<ViewModel> network, double network_weight)
      : cues_(std::move(cues)), head_(std::move(head)), network_(std::move(network)), network_weight_(network_weight) {}

  [[nodiscard]] Time memory() const override { return cues_.memory(); }
  std::vector<float> p_ego(std::span<const ViewQuery> queries) override;

 private:
  NextViewCues cues_;
  LinearHead head_;
  std::shared_ptr<ViewModel> network_;
  double network_weight_;
};

}  // namespace sav
