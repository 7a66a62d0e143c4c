#pragma once

// The commands that other commands run, with settings of their own.

#include <set>
#include <string>

#include "commands/common/settings.h"
#include "sav/highlights.h"
#include "sav/train.h"

namespace sav {

/// Training does not see the videos whose keys are `left_out`.
TrainingResult train_detector(const DetectorTrainingOptions& options, const SettingsChange& change,
                              const std::set<std::string>& left_out = {});
TrainingResult finetune(const FinetuneOptions& options, const SettingsChange& change);
HighlightTrainingResult train_highlights(const HighlightTrainingOptions& options, const SettingsChange& change);

}  // namespace sav
