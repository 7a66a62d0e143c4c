#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include <nlohmann/json.hpp>

#include "nn/safetensors.h"

namespace sav {

struct Validation {
  /// Higher is better, and early stopping watches it. Absent if nothing is held out: the latest weights are then best.
  std::optional<double> score;
  nlohmann::json figures = nlohmann::json::object();  ///< For the log.
};

/// What training needs to know of a model and its data.
class TrainingTask {
 public:
  virtual ~TrainingTask() = default;

  [[nodiscard]] virtual const TensorMap& parameters() const = 0;
  /// What the rate is multiplied by for this one.
  [[nodiscard]] virtual double rate_scale(const std::string& /*parameter*/) const { return 1; }
  /// For a step, a sample for each seed, which decides every random choice in it. Called from several other threads.
  [[nodiscard]] virtual TensorMap draw(std::span<const uint64_t> seeds, int64_t step) const = 0;
  /// The sum over the samples.
  [[nodiscard]] virtual at::Tensor loss(const TensorMap& samples) const = 0;
  /// Shares the work with the other ranks, and gives each the same result.
  [[nodiscard]] virtual Validation validate() const = 0;
};

}  // namespace sav
