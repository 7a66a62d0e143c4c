#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "models/stored_model.h"
#include "models/switch_model.h"
#include "scoring/starter/starter.h"
#include "scoring/two_view_scorer.h"

namespace sav {

struct ScorerOptions {
  StarterOptions starter;
  SampleOptions sample;
  SwitchShape shape;  ///< The rest is for a detector or selector.
  Compute compute;
  Time stride{};       ///< As in MomentOptions.
  bool alone = false;  ///< Its network chooses views without the starter, and is asked about every partial edit.
};

/// Makes the scorer of a model or a baseline for each shoot. Editing and evaluation both get their scorers here.
class ScorerFactory {
 public:
  /// What the view model and the cameras' ratings share.
  struct Cues {
    std::shared_ptr<const ShootCues> pictures;  ///< Null for an edited video.
    std::vector<SentenceCues> sentences;        ///< Both are empty unless the scorer edits.
  };
  /// `edit_start` is as for make().
  using MakeViewModel =
      std::function<std::shared_ptr<ViewModel>(const AnalyzedShoot&, const Cues&, std::optional<Time> edit_start)>;

  /// The scorer that edits: the starter, to which a network adds what it has earned, and the cameras' ratings. Refuses
  /// a model that cannot choose views.
  static ScorerFactory for_editing(const StoredModel& model, const ScorerOptions& options);
  /// What the paper measures: the model's best guess at the next view from the true history, without ratings.
  static ScorerFactory for_predicting(const StoredModel& model, const ScorerOptions& options);
  /// For a baseline, which does not rate the cameras.
  ScorerFactory(std::string name, MakeViewModel make) : name_(std::move(name)), make_(std::move(make)) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool uses_narration() const { return uses_narration_; }
  /// `analyzed` must outlive the scorer. `edit_start` is where the edit begins, if there is one.
  [[nodiscard]] TwoViewScorer make(const AnalyzedShoot& analyzed, std::optional<Time> edit_start = {}) const;

 private:
  std::string name_;
  MakeViewModel make_;
  std::shared_ptr<const StoredModel> model_;  ///< Set if the scorer edits.
  bool uses_narration_ = false;
};

/// Refuses a model that cannot choose views.
void require_view_model(const StoredModel& model);

}  // namespace sav
