#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sav/evaluation.h"
#include "sav/run_options.h"

namespace sav {

struct HighlightTrainingOptions {
  /// Folders that hold FPVSum, SumMe or TVSum as they download, and CSV files of labels; see docs/highlights.md.
  std::vector<std::filesystem::path> data;
  std::filesystem::path weights;  ///< The pretrained C3D, if the settings ask for its features.
  bool exo_only = false;
  std::filesystem::path output;  ///< A folder. The model of the first stage is kept in its subfolder per-segment.
  RunOptions run;
};

struct HighlightTrainingResult {
  int64_t ego_videos = 0, exo_videos = 0;  ///< With labels.
  int64_t unlabelled_videos = 0;
  int64_t steps = 0;  ///< Of both stages.
};

/// Learns which segments of a video people would keep. Resumes a run that was stopped.
HighlightTrainingResult train_highlights(const HighlightTrainingOptions& options);

struct HighlightEvaluationOptions {
  std::vector<std::filesystem::path> data;    ///< As for training.
  std::string split = "test";                 ///< train, val, test or all. A video that has none is in all of them.
  std::vector<std::filesystem::path> models;  ///< May be empty: the baselines are always measured.
  bool variants = false;          ///< Trains the paper's model and its variants in `output`, and tests them.
  std::filesystem::path weights;  ///< For the variants, as for training.
  int resamples = 1000;           ///< Bootstrap resamples of the videos; 0 gives no intervals.
  std::filesystem::path json;     ///< May be empty.
  std::filesystem::path output;   ///< A folder for report.html and scores.csv. May be empty.
  RunOptions run;
};

/// How alike people's labels are. Each is absent where it is undefined, as for one person.
struct LabelAgreement {
  std::optional<double> alpha;                 ///< Cronbach's.
  std::optional<double> pairwise_f, tau, rho;  ///< Means over pairs of people; at most 1.
};

struct VideoLabelFacts {
  std::string name, split;
  int64_t frames = 0, people = 0;
  double score_sum = 0;
  double threshold = 0;  ///< The least score in the top 15%.
  int64_t highlight_frames = 0;
  LabelAgreement agreement;
};

/// Means over videos. The F-measure is in percent, and the others are at most 1.
struct HighlightScores {
  std::string scorer;
  Score f_measure, pr_area, tau, rho;
};

struct HighlightSetEvaluation {
  std::string name;
  std::vector<VideoLabelFacts> videos;  ///< All that have labels, whether or not they are on disk.
  LabelAgreement agreement;             ///< The mean over them.
  int64_t videos_tested = 0;
  std::vector<HighlightScores> scorers;  ///< Empty if no video could be tested.
};

/// Measures each set's labels, and then the models and baselines on those of its videos that are on disk.
std::vector<HighlightSetEvaluation> evaluate_highlights(const HighlightEvaluationOptions& options);

}  // namespace sav
