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
  SampleOptions sample;  ///< These three are for a detector or selector.
  SwitchShape shape;
  Compute compute;
};

/// Makes the scorer of a model or a baseline for each shoot. Editing and evaluation both get their scorers here.
class ScorerFactory {
 public:
  /// What the view model and the cameras' ratings share.
  struct Cues {
    std::shared_ptr<const ShootCues> pictures;  ///< Null for a shoot that has none.
    std::vector<SentenceCues> sentences;        ///< Empty if neither needs them.
  };
  /// `edit_start` is as for make().
  using MakeViewModel =
      std::function<std::shared_ptr<ViewModel>(const AnalyzedShoot&, const Cues&, std::optional<Time> edit_start)>;

  /// Loads the model, and refuses one that cannot choose views.
  ScorerFactory(const StoredModel& model, const ScorerOptions& options);
  /// For a baseline, which does not rate the cameras.
  ScorerFactory(std::string name, MakeViewModel make) : name_(std::move(name)), make_(std::move(make)) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool uses_narration() const { return uses_narration_; }
  /// The model's choice of view alone, which is what the paper measures.
  [[nodiscard]] ScorerFactory without_ratings() const;
  /// `analyzed` must outlive the scorer. `edit_start` is where the edit begins, if there is one.
  [[nodiscard]] TwoViewScorer make(const AnalyzedShoot& analyzed, std::optional<Time> edit_start = {}) const;

 private:
  std::string name_;
  MakeViewModel make_;
  std::shared_ptr<const StoredModel> model_;  ///< Null for a baseline.
  bool rates_cameras_ = false, uses_narration_ = false;
};

/// Refuses a model that cannot choose views.
void require_view_model(const StoredModel& model);

}  // namespace sav
