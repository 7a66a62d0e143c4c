#pragma once

#include <deque>
#include <future>

#include "distributed/ranks.h"
#include "nn/batch_limit.h"
#include "train/adamw.h"
#include "train/task.h"

namespace sav {

struct StepOptions {
  int batch = 1;        ///< The samples of all ranks together.
  int micro_batch = 1;  ///< The most samples in memory at once; gradients accumulate over the rest.
  double weight_decay = 0;
  double clip_norm = 1;
  uint64_t seed = 0;
  double second_beta = AdamW::kSecondBeta;
};

/// Takes optimiser steps together with the other ranks. A step's samples follow from the seed and its number,
/// so neither the number of ranks nor the micro-batch changes more than rounding.
class Stepper {
 public:
  /// `task` and `ranks` must outlive this.
  Stepper(const TrainingTask& task, const StepOptions& options, Ranks& ranks);

  /// Gives the batch's mean loss, on the device. The host never waits for a GPU, and draws the next batches meanwhile.
  at::Tensor step(int64_t number, double rate);

  [[nodiscard]] AdamW& optimizer() { return optimizer_; }

 private:
  struct Drawn {
    int64_t step = 0, micro_batch = 0;
    std::future<std::vector<TensorMap>> parts;
  };

  [[nodiscard]] std::vector<TensorMap> draw(int64_t step, int64_t micro_batch) const;
  std::vector<TensorMap> take_drawn(int64_t step, int64_t micro_batch);

  const TrainingTask& task_;
  StepOptions options_;
  Ranks& ranks_;
  c10::Device device_;
  AdamW optimizer_;
  BatchLimit limit_;
  std::deque<Drawn> ahead_;
};

}  // namespace sav
