#pragma once

#include <filesystem>

#include "corpus/recording.h"
#include "corpus/sample.h"
#include "models/stored_model.h"
#include "models/switch_model.h"
#include "pipeline/config.h"
#include "sav/learn.h"

namespace sav {

struct Split {
  Recordings training, validation;
};

/// Holds whole recordings out: `train.validation_share` of them, and at least one. `what` names them in messages.
Split split_recordings(const Recordings& all, const Config& config, uint64_t seed, const std::string& what);

/// A model's folder while it trains.
class TrainingFolder {
 public:
  /// Refuses a folder with a model that is not a checkpointed run, unless `run.force` is set.
  TrainingFolder(std::filesystem::path folder, const RunOptions& run);

  /// Trains `model`, or resumes, and keeps its best weights in the folder as part of `stored`. `settings_group` is
  /// "train" or "finetune", which holds the rate and how often to validate. `fresh` is for a model with new weights.
  TrainingResult train(SwitchModel& model, bool fresh, const SampleOptions& sample, Split data, const Config& config,
                       const std::string& settings_group, StoredModel stored) const;

 private:
  std::filesystem::path folder_;
  RunOptions run_;
};

}  // namespace sav
