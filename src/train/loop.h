#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "train/stepper.h"

namespace sav {

struct LoopOptions {
  StepOptions step;
  double rate = 1e-3;  ///< Reached linearly over the warm-up, and then constant.
  int64_t warmup_steps = 0;
  int64_t max_steps = 0;
  int64_t validate_every = 1;
  int patience = 1;         ///< Training stops after this many validations without a better score.
  bool pretrained = false;  ///< Only then can the weights of step 0 stay the best; new ones score by luck.

  std::filesystem::path checkpoint;  ///< Replaced at every validation, and resumed from if it exists.
  std::string identity;              ///< A hash of the settings and data. A checkpoint with another is refused.
};

/// A row for each validation: `step`, `loss` (the mean since the row before), `rate`, `best` and the task's figures.
using TrainingLog = std::vector<nlohmann::json>;

/// Trains until the score stops improving, together with the other ranks. `on_validated` runs on the leader while the
/// parameters are those of the log's last row, and keeps them if that row is `best`. Ctrl-C and SIGTERM save the
/// checkpoint and throw Interrupted; on the same CPUs the resumed run then equals an unbroken one bit for bit.
TrainingLog train(const TrainingTask& task, const LoopOptions& options, Ranks& ranks,
                  const std::function<void(const TrainingLog&)>& on_validated);

}  // namespace sav
