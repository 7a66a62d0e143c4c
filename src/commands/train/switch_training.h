#pragma once

#include <filesystem>

#include "commands/train/training_folder.h"
#include "models/switch_model.h"
#include "samples/labelled_shoot.h"
#include "samples/sample.h"

namespace sav {

struct Split {
  ShootSet training, validation;
};

/// Holds whole shoots out: `validation_share` of them, and at least one. `what` names them in messages.
Split split_shoots(const ShootSet& all, double validation_share, uint64_t seed, const std::string& what);

/// Changes when any shoot's labels do.
std::string fingerprint(const ShootSet& shoots);

/// Editing needs a view classifier, for the cameras' roles and ratings: that in `folder`, or else the shipped one if it
/// suits the model's frame encoder.
void add_classifier(StoredModel& model, const std::filesystem::path& folder);

/// Trains `model`, or resumes, and keeps its best weights in the folder as part of `stored`, whose kind says whether
/// this is fine-tuning. `fresh` is for a model with new weights.
TrainingResult train_switch_model(const TrainingFolder& folder, SwitchModel& model, bool fresh,
                                  const SampleOptions& sample, Split data, const Settings& settings,
                                  StoredModel stored);

}  // namespace sav
