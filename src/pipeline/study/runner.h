#pragma once

#include <map>
#include <optional>

#include "pipeline/clip_embedder.h"
#include "pipeline/scoring.h"
#include "pipeline/study/plan.h"
#include "pipeline/takes.h"
#include "sav/study.h"

namespace sav {

enum class TestSet { kEdited, kTakes };

/// A model or baseline of the study.
struct Run {
  enum class Kind { kBaseline, kDetector, kSelector, kSelectorFromScratch };

  Kind kind = Kind::kDetector;
  std::string name = "detector";      ///< Of its folder and files.
  std::vector<std::string> settings;  ///< They win over the study's own.
  int64_t labels = 0;                 ///< For a selector.
  bool other_history = false;         ///< On takes, it is tested under the rule that sample.history does not name.
};

/// Trains and tests each run when it is first asked for, and keeps the results in the study's folder.
class StudyRunner {
 public:
  /// Opens the corpora and analyses the takes. Both must outlive this.
  StudyRunner(const StudyPlan& plan, const StudyOptions& options);

  [[nodiscard]] const Config& config() const { return bench_.config; }
  [[nodiscard]] const Corpus& corpus() const { return corpus_; }
  /// Empty without `test_views`.
  [[nodiscard]] const std::vector<Take>& test_takes() const { return test_takes_.takes; }
  /// How many a selector can be trained on; 0 without `train_views`.
  [[nodiscard]] int64_t available_labels() const { return available_labels_; }

  /// Fetches CLIP now, and not after days of training.
  const ClipEmbedder& embedder();

  /// The same samples for every run, though their history may differ. None of them is trained on.
  Recordings recordings(const Run& run, TestSet set);
  /// As from run_scorer().
  const std::vector<SwitchPrediction>& predictions(const Run& run, TestSet set);

 private:
  [[nodiscard]] RunOptions options_of(const Run& run) const;
  const Recordings& test_videos(const Config& settings);
  std::filesystem::path trained(const Run& run);
  NamedScorer baseline(const std::string& name);

  const StudyPlan& plan_;
  const StudyOptions& options_;
  Corpus corpus_, test_corpus_;
  Workbench bench_;
  std::map<std::string, Recordings> test_videos_;  ///< By sample.labels, which their history follows.
  Takes test_takes_;
  int64_t available_labels_ = 0;
  std::optional<ClipEmbedder> embedder_;
  std::set<std::string> trained_;
  std::map<std::string, NamedScorer> retrievers_;
  std::map<std::string, std::vector<SwitchPrediction>> predictions_;  ///< By the name of their file.
};

}  // namespace sav
