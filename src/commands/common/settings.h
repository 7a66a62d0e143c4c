#pragma once

#include <functional>
#include <optional>

#include <nlohmann/json.hpp>

#include "analysis/context.h"
#include "analysis/shot_labeller.h"
#include "cues/segment_cues.h"
#include "datasets/highlight_sets.h"
#include "datasets/manifest.h"
#include "director/director.h"
#include "sav/run_options.h"
#include "scoring/baselines/retrieval.h"
#include "train/highlight_task.h"
#include "train/logistic.h"
#include "train/loop.h"
#include "train/switch_task.h"
#include "train/video_task.h"

namespace sav {

struct TeachOptions {
  bool next_view_head = true;  ///< Whether a detector gets one.
  double test_share = 0;       ///< Of a corpus's sources, which training leaves for evaluation.
  bool alone = false;          ///< As in ScorerOptions.
};

/// Every setting, as the options of the part that it steers. settings.cpp has their keys and limits.
struct Settings {
  std::optional<Precision> precision;  ///< Absent for "auto".
  bool skim = false;
  FrameOptions frames;
  TextOptions text;
  ShotOptions shots;
  ManifestOptions dataset;
  ClassifierOptions classifier;
  RetrievalSettings retrieval;
  HeadOptions heads;
  StarterOptions starter;
  DirectorOptions director;
  /// For a network on its own, which is asked about every partial edit at every step, and so gets a coarser search.
  DirectorOptions style_search;
  SampleOptions sample;
  MomentOptions moments;
  SwitchShape model;
  LoopOptions train;
  SwitchTaskOptions switch_task;
  TeachOptions teach;
  double finetune_rate = 0;
  int finetune_validate_every = 0;
  InterestWeights interest;
  double cohesion = 0;  ///< As in ShorteningOptions.
  HighlightOptions highlights;
  FpvsumSplit fpvsum;

  /// The same values as they were spelled, since a checkpoint is matched by a hash of that. See stored().
  nlohmann::json given;

  /// A group or a key, as model files and corpora store it.
  [[nodiscard]] nlohmann::json stored(std::string_view key) const;
  /// `model` for features of these widths.
  [[nodiscard]] SwitchShape switch_shape(int64_t frame_width, int64_t text_width) const;
  /// On a CPU, the precision "auto" is fp32 for a narrow model: bf16 compiles kernels for each new number of tokens,
  /// which takes longer than they save.
  [[nodiscard]] Compute switch_compute(Compute compute) const;
  [[nodiscard]] ScorerOptions scorer(const Compute& compute) const {
    return {starter, sample, switch_shape(0, 0), switch_compute(compute), moments.stride, teach.alone};
  }
};

/// How one command runs another with settings of its own. It is applied last, and may be empty.
using SettingsChange = std::function<void(Settings&)>;

/// Parses and checks all of layer_settings(). A value outside its limits is an Error that names it.
Settings read_settings(const RunOptions& run, const nlohmann::json& model_settings = nlohmann::json::object(),
                       const SettingsChange& change = {});

}  // namespace sav
