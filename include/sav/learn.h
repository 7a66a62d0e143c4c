#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sav/evaluation.h"
#include "sav/run_options.h"

namespace sav {

struct DetectorOptions {
  std::filesystem::path corpus;      ///< From pseudolabel().
  std::filesystem::path classifier;  ///< The view classifier that editing will use; empty for the shipped one.
  bool shuffle_labels = false;       ///< A control: the result should score chance.
  std::filesystem::path output;      ///< A folder. An unfinished run in it is resumed.
  RunOptions run;
};

/// Best-view labels over multi-camera takes.
struct LabelledTakes {
  std::filesystem::path labels;  ///< CSV with take, start_s, end_s and view; optionally best_exo.
  std::filesystem::path root;    ///< Holds a folder for each take, or Ego-Exo4D; empty for the CSV's own folder.
};

/// An edit as its editor finished it.
struct FinalEdit {
  std::filesystem::path timeline;  ///< An edit file, or an EDL, OTIO or FCP7 XML from an editing program.
  /// For the latter: the edit file that sav-select wrote for the shoot, or a folder of its cameras.
  std::filesystem::path shoot;
};

/// The labels are either `takes` or `edits`.
struct FinetuneOptions {
  LabelledTakes takes;
  std::vector<FinalEdit> edits;
  std::filesystem::path detector;      ///< The model to start from; empty to start from scratch.
  std::filesystem::path classifier;    ///< From scratch only; as in DetectorOptions.
  std::optional<int64_t> label_count;  ///< Train on this many samples, drawn at random.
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
  std::optional<double> accuracy, auc, ap;  ///< Balanced, in percent, on the held-out samples at the best step.
  std::vector<Agreement> agreement;         ///< Only after learning from final edits. Their own row comes first.
  double held_out_s = 0;                    ///< The time that `agreement` is measured on.
};

/// Learns from edited videos which view comes next.
TrainingResult train_detector(const DetectorOptions& options);

/// Learns from labelled takes, or from final edits of shoots, which of two views is better.
TrainingResult finetune(const FinetuneOptions& options);

/// Exactly one of `predictions`, `corpus` and `takes` is the source of samples.
struct EvaluateOptions {
  std::filesystem::path predictions;  ///< CSV with view, previous_view and p_ego; optionally video.
  std::filesystem::path corpus;
  std::filesystem::path
      truth;  ///< With a corpus: CSV with file, start_s, end_s and view, to replace its pseudo-labels.
  LabelledTakes takes;
  std::filesystem::path model;  ///< Empty for the shipped starter.
  int resamples = 1000;         ///< Of the bootstrap.
  std::filesystem::path json;   ///< These two are written if given.
  std::filesystem::path save_predictions;
  RunOptions run;
};

/// The model or predictions first, then the baselines. Videos and takes that the model was trained on are left out.
std::vector<Evaluation> evaluate(const EvaluateOptions& options);

}  // namespace sav
