#pragma once

#include <map>
#include <optional>

#include "analysis/clip_embedder.h"
#include "analysis/labelled_takes.h"
#include "commands/common/run_context.h"
#include "commands/eval/folds.h"
#include "commands/study/plan.h"
#include "sav/study.h"
#include "scoring/predictions.h"

namespace sav {

enum class TestSet { kEdited, kTakes };

/// A model or baseline of the study.
struct Run {
  enum class Kind { kBaseline, kDetector, kSelector, kSelectorFromScratch };

  Kind kind = Kind::kDetector;
  std::string name = "detector";  ///< Of its folder and files.
  SettingsChange change;          ///< It wins over the study's own settings.
  int64_t labels = 0;             ///< For a selector.
  bool other_history = false;     ///< On takes, it is tested under the rule that sample.history does not name.
};

/// Trains and tests each run when it is first asked for, and keeps the results in the study's folder.
class StudyRunner {
 public:
  /// Opens the corpora and analyses the takes. Both must outlive this.
  StudyRunner(const StudyPlan& plan, const StudyOptions& options);

  [[nodiscard]] const Settings& settings() const { return context_.settings; }
  [[nodiscard]] const Corpus& corpus() const { return corpus_; }
  /// Empty without `test_views`.
  [[nodiscard]] const std::vector<AnalyzedTake>& test_takes() const { return test_takes_.takes; }
  /// How many a selector can be trained on; 0 without `train_views`.
  [[nodiscard]] int64_t available_labels() const { return available_labels_; }

  /// Fetches CLIP now, and not after days of training.
  const CLIPEmbedder& embedder();
  /// CLIP, or null if the retrieval baselines go by the corpus's own features.
  const CLIPEmbedder* retrieval_embedder();

  /// The same samples for every run, though their history may differ. None of them is trained on.
  ShootSet shoots(const Run& run, TestSet set);
  /// As from run_scorer().
  const std::vector<SwitchPrediction>& predictions(const Run& run, TestSet set);

 private:
  [[nodiscard]] SettingsChange change_for(const Run& run) const;
  [[nodiscard]] Settings settings_of(const Run& run) const;
  const ShootSet& test_videos(MomentOptions moments);
  std::filesystem::path trained(const Run& run);
  const FoldDetectors& trained_by_fold(const Run& run);
  /// It has learned nothing from the videos whose keys are `left_out`.
  ScorerFactory baseline(const std::string& name, const std::set<std::string>& left_out = {});
  std::vector<std::filesystem::path> model_files(const Run& run, bool by_fold);
  std::vector<SwitchPrediction> predict(const Run& run, const ShootSet& test, bool by_fold);

  const StudyPlan& plan_;
  const StudyOptions& options_;
  Corpus corpus_, test_corpus_;
  RunContext context_;
  std::map<LabelLevel, ShootSet> test_videos_;  ///< By the labels that their history follows.
  Folds folds_;                                 ///< Empty without cross-validation.
  AnalyzedTakes test_takes_;
  int64_t available_labels_ = 0;
  std::optional<CLIPEmbedder> embedder_;
  bool lacks_clip_ = false;
  std::set<std::string> trained_;
  std::map<std::string, FoldDetectors> fold_detectors_;
  std::map<std::string, ScorerFactory> retrievers_;  ///< Those that have the whole corpus in their bank.
  std::map<std::string, std::vector<SwitchPrediction>> predictions_;  ///< By the name of their file.
};

}  // namespace sav
