#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sav/dataset.h"

namespace sav {

struct ClassifierOptions {
  /// CSV with `file` (a clip or still, relative to the CSV) and `view`; optionally `group` and `origin`.
  std::filesystem::path labels;
  std::optional<DatasetSource> dataset;  ///< Charades-Ego, in place of `labels`.
  std::filesystem::path weights;         ///< For the kind slow-r50: the pretrained encoder.
  std::filesystem::path output;          ///< A folder.
  RunOptions run;
};

struct StarterTrainingOptions {
  std::filesystem::path sentences;   ///< CSV with `text` and `view`; optionally `group` and `origin`.
  std::filesystem::path test;        ///< Likewise, only measured. May be empty.
  std::filesystem::path classifier;  ///< A model folder to take the view classifier from; empty for the shipped one.
  std::filesystem::path output;      ///< A folder.
  RunOptions run;
};

/// How a head did on samples that it was not fitted to. Shares are in percent, and absent where a view has no samples.
struct Measurement {
  std::string subset;
  int ego_samples = 0, exo_samples = 0;
  std::optional<double> ego_recall, exo_recall, balanced_accuracy;
};

/// Fits the linear view classifier and measures it by cross-validation over groups. With `classifier.kind` slow-r50,
/// fine-tunes that instead, or resumes, and measures it on held-out groups.
std::vector<Measurement> train_classifier(const ClassifierOptions& options);

/// Fits and measures the words head, and stores it with a view classifier as a starter.
std::vector<Measurement> train_starter(const StarterTrainingOptions& options);

}  // namespace sav
