#pragma once

#include <filesystem>

#include "commands/train/training_folder.h"
#include "models/switch_model.h"
#include "samples/sample.h"
#include "samples/splits.h"

namespace sav {

/// Changes when any shoot's labels do.
std::string fingerprint(const ShootSet& shoots);

/// Editing needs a view classifier, for the cameras' roles and ratings: that in `folder`, or else the shipped one if it
/// suits the model's frame encoder.
void add_classifier(StoredModel& model, const std::filesystem::path& folder);

/// Trains `model`, or resumes, and keeps its best weights in the folder as part of `stored`, whose kind says whether
/// this is fine-tuning. `fresh` is for a model with new weights. At the end the network is given the weight that it has
/// earned.
TrainingResult train_switch_model(const TrainingFolder& folder, SwitchModel& model, bool fresh,
                                  const SampleOptions& sample, const Split& data, const Settings& settings,
                                  StoredModel stored);

}  // namespace sav
