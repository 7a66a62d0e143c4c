#include "commands/eval/folds.h"

#include <spdlog/spdlog.h>

#include "commands/common/subcommands.h"

namespace sav {

FoldDetectors::FoldDetectors(const std::filesystem::path& corpus, Folds folds, const std::filesystem::path& folder,
                             const RunOptions& run, const SettingsChange& change)
    : folds_(std::move(folds)) {
  const auto without_test_videos = [&](Settings& settings) {
    if (change) change(settings);
    settings.teach.test_share = 0;
  };
  for (size_t fold = 0; fold < folds_.size(); ++fold) {
    spdlog::info("Fold {} of {}", fold + 1, folds_.size());
    const std::filesystem::path output = folder / fmt::format("fold-{}", fold + 1);
    train_detector({.corpus = corpus, .output = output, .run = run}, without_test_videos, folds_[fold]);
    files_.push_back(output / StoredModel::kFileName);
  }
}

std::vector<SwitchPrediction> FoldDetectors::predict(const ShootSet& videos, const ScorerOptions& options,
                                                     Ranks& ranks) const {
  std::vector<ScorerFactory> detectors;
  detectors.reserve(files_.size());
  for (const std::filesystem::path& file : files_)
    detectors.push_back(ScorerFactory::for_predicting(StoredModel::read(file), options));
  return run_scorer(by_fold(folds_, detectors), videos, ranks);
}

}  // namespace sav
