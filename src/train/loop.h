#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "nn/safetensors.h"

namespace sav {

struct Validation {
  double score = 0;        ///< Higher is better. Early stopping watches it.
  nlohmann::json figures;  ///< For the log.
};

/// What the loop needs to know of a model and its data.
class TrainingTask {
 public:
  virtual ~TrainingTask() = default;

  [[nodiscard]] virtual const TensorMap& parameters() const = 0;
  /// What the rate is multiplied by for this one.
  [[nodiscard]] virtual double rate_scale(const std::string& /*parameter*/) const { return 1; }
  /// One step's batch, in parts that each fit in memory. It depends on `seed` alone, and is drawn on another thread.
  [[nodiscard]] virtual std::vector<TensorMap> draw(uint64_t seed) const = 0;
  /// A part's share of the batch's mean loss.
  [[nodiscard]] virtual at::Tensor loss(const TensorMap& part) const = 0;
  [[nodiscard]] virtual Validation validate() const = 0;
};

struct LoopOptions {
  double rate = 1e-3;  ///< Reached linearly over the warm-up, and then constant.
  int64_t warmup_steps = 0;
  double weight_decay = 0;
  double clip_norm = 1;
  int64_t max_steps = 0;
  int64_t validate_every = 1;
  int patience = 1;         ///< Training stops after this many validations without a better score.
  bool pretrained = false;  ///< Only then can the weights of step 0 stay the best; new ones score by luck.
  uint64_t seed = 0;

  std::filesystem::path checkpoint;  ///< Replaced at every validation, and resumed from if it exists.
  std::string identity;              ///< Of the settings and data. A checkpoint with another is refused.
};

/// A row for each validation: `step`, `loss` (the mean since the row before), `rate`, `best` and the task's figures.
using TrainingLog = std::vector<nlohmann::json>;

/// Trains until the score stops improving. `on_validated` runs while the parameters are those of the log's last row,
/// and keeps them if that row is `best`. Ctrl-C and SIGTERM save the checkpoint and throw Interrupted; on a CPU the
/// resumed run then equals an unbroken one bit for bit.
TrainingLog train(const TrainingTask& task, const LoopOptions& options,
                  const std::function<void(const TrainingLog&)>& on_validated);

}  // namespace sav
