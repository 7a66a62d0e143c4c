#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sav/dataset.h"

namespace sav {

struct ClassifierTrainingOptions {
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
std::vector<Measurement> train_classifier(const ClassifierTrainingOptions& options);

/// Fits and measures the sentence classifier, and stores it with a view classifier as a starter.
std::vector<Measurement> train_starter(const StarterTrainingOptions& options);

struct DetectorTrainingOptions {
  std::filesystem::path corpus;      ///< From pseudolabel().
  std::filesystem::path classifier;  ///< The view classifier that editing will use; empty for the shipped one.
  bool shuffle_labels = false;       ///< A control: the result should score chance.
  std::filesystem::path output;      ///< A folder. An unfinished run in it is resumed.
  RunOptions run;
};

/// An edit as its editor finished it.
struct FinalEdit {
  std::filesystem::path timeline;  ///< An edit file, or an FCPXML, FCP7 XML, OTIO or EDL timeline.
  /// For the latter: the edit file that sav-select wrote for the shoot, or a folder of its cameras.
  std::filesystem::path shoot;
};

/// The labels are either `takes` or `edits`.
struct FinetuneOptions {
  LabelledTakes takes;
  std::vector<FinalEdit> edits;
  std::filesystem::path detector;    ///< The model to start from; empty to start from scratch.
  std::filesystem::path classifier;  ///< From scratch only; as in DetectorTrainingOptions.
  std::optional<int64_t> samples;    ///< Train on this many samples, drawn at random.
  std::filesystem::path output;
  RunOptions run;
};

/// How far a scorer's own edit matches the final edits, in the parts of them that were held out.
struct Agreement {
  std::string scorer;
  double same_view = 0, same_camera = 0;  ///< Shares of the time, in percent.
  double cuts_per_minute = 0;
};

struct TrainingResult {
  int64_t steps = 0;
  int64_t best_step = 0;
  std::optional<double> accuracy, auc, ap;  ///< Balanced, in percent, on the samples that chose the best step.
  std::vector<Agreement> agreement;         ///< Only after learning from final edits. Their own row comes first.
  double held_out_s = 0;                    ///< The time that `agreement` is measured on.
  /// From 0 to 1: how much the network counts beside the starter. With 0, an edit takes only the pace and the share of
  /// close-ups.
  double network_weight = 0;
  bool is_weight_measured = false;  ///< If too few switches were held out, the weight is 0.
  int64_t test_videos = 0;          ///< How many of a corpus's videos were left for evaluation.
};

/// Learns from edited videos which view comes next.
TrainingResult train_detector(const DetectorTrainingOptions& options);

/// Learns from labelled takes, or from final edits of shoots, which of two views is better.
TrainingResult finetune(const FinetuneOptions& options);

}  // namespace sav
