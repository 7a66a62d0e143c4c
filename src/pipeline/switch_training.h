#pragma once

#include <filesystem>

#include "corpus/recording.h"
#include "corpus/sample.h"
#include "models/switch_model.h"
#include "pipeline/training_folder.h"

namespace sav {

struct Split {
  Recordings training, validation;
};

/// Holds whole recordings out: `train.validation_share` of them, and at least one. `what` names them in messages.
Split split_recordings(const Recordings& all, const Config& config, uint64_t seed, const std::string& what);

/// Changes when any recording's labels do.
std::string fingerprint(const Recordings& recordings);

/// Editing needs a view classifier, for the cameras' roles and ratings: that in `folder`, or else the shipped one if it
/// suits the model's frame encoder.
void add_classifier(StoredModel& model, const std::filesystem::path& folder);

/// Trains `model`, or resumes, and keeps its best weights in the folder as part of `stored`. `settings_group` is
/// "train" or "finetune". `fresh` is for a model with new weights.
TrainingResult train_switch_model(const TrainingFolder& folder, SwitchModel& model, bool fresh,
                                  const SampleOptions& sample, Split data, const Config& config,
                                  const std::string& settings_group, StoredModel stored);

}  // namespace sav
