#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sav/dataset.h"
#include "sav/time.h"

namespace sav {

/// In percent, unless its owner says otherwise. Absent where it is undefined, as for samples of one view only.
struct Score {
  std::optional<double> value;
  std::optional<Interval<double>> interval;  ///< 95%, by bootstrap.
};

struct Scores {
  Score accuracy;  ///< The mean of the two views' recalls.
  Score auc;
  Score ap;  ///< The mean of the two views' average precisions.
  int64_t samples = 0;
};

struct SwitchScores {
  Scores balanced;  ///< The mean of the two below.
  Scores same_view;
  Scores switches;
  std::string why_no_interval;  ///< A sentence, if intervals were asked for and the samples are too few.
};

/// One scorer on one set of samples.
struct Evaluation {
  std::string scorer;
  SwitchScores scores;
  bool is_held_out = true;  ///< False if these samples chose the model's best step, which flatters it.
};

/// Exactly one of `predictions`, `corpus` and `takes` is the source of samples.
struct EvaluationOptions {
  std::filesystem::path predictions;  ///< CSV with view, previous_view and p_ego; optionally video.
  std::filesystem::path corpus;
  /// With a corpus: CSV with file, start_s, end_s and view, to replace its pseudo-labels.
  std::filesystem::path truth;
  LabelledTakes takes;
  std::filesystem::path model;  ///< Empty for the shipped starter.
  int resamples = 1000;         ///< How many bootstrap resamples give the intervals.
  std::filesystem::path json;   ///< These two are written if given.
  std::filesystem::path save_predictions;
  RunOptions run;
  int folds = 0;  ///< With a corpus and no model: cross-validates a detector over this many folds.
};

/// The model or predictions first, then the baselines. Videos and takes that the model was trained on are left out,
/// and so are those that chose its best step, unless there are no others.
std::vector<Evaluation> evaluate(const EvaluationOptions& options);

/// How an edit does against graded cameras. Shares are in percent of the graded time.
struct EditScore {
  double good = 0, bad = 0;  ///< The rest is fair.
};

/// A model's edit of one take, or of all, beside two controls that cut at the same moments.
struct EditEvaluation {
  std::string take;  ///< Empty for all of them.
  double graded_s = 0;
  double median_shot_s = 0;
  EditScore model;
  EditScore random_cameras;   ///< The mean over all edits that change camera at each cut.
  EditScore cameras_in_turn;  ///< In order of name, from the first.
  EditScore doubtful, sure;   ///< The model's edit, over the halves of its time with less and more confidence.
};

/// Edits each take of `takes`, whose labels are grades of cameras or best views. It reads only `takes`, `model`, `json`
/// and `run`. The last evaluation is of all takes. Takes that the model was trained on are left out.
std::vector<EditEvaluation> evaluate_edits(const EvaluationOptions& options);

}  // namespace sav
