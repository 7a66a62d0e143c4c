#pragma once

#include <array>
#include <vector>

#include "distributed/ranks.h"
#include "models/switch_model.h"
#include "samples/labelled_shoot.h"
#include "samples/sample.h"
#include "train/task.h"

namespace sav {

struct SwitchTaskOptions {
  bool balance_switches = true;  ///< Draws switches and same-view samples equally often.
  int validation_samples = 1;
  double validation_share = 0;  ///< The share of the shoots that is held out.
  bool standardize = false;     ///< Whether a new model standardises its features.
};

/// Teaches a switch model the next view. It keeps a few numbers per shoot and nothing per sample.
class SwitchTask : public TrainingTask {
 public:
  /// `model` and `ranks` must outlive this.
  SwitchTask(const SwitchModel& model, ShootSet training, ShootSet validation, const SampleOptions& sample,
             const SwitchTaskOptions& options, Ranks& ranks);

  [[nodiscard]] int64_t sample_count() const { return training_.total(false) + training_.total(true); }
  [[nodiscard]] int64_t switch_count() const { return training_.total(true); }
  [[nodiscard]] int64_t validation_count() const { return validation_.total(false) + validation_.total(true); }

  [[nodiscard]] const TensorMap& parameters() const override { return model_.parameters(); }
  /// As from collate(), with their `target`.
  [[nodiscard]] TensorMap draw(std::span<const uint64_t> seeds, int64_t step) const override;
  [[nodiscard]] at::Tensor loss(const TensorMap& samples) const override;
  /// The score is the balanced AUC or, where the held-out samples leave that undefined, minus their loss.
  [[nodiscard]] Validation validate() const override;

 private:
  struct Pool {
    explicit Pool(ShootSet source);
    [[nodiscard]] int64_t total(bool switches) const { return counts_before[switches].back(); }

    ShootSet shoots;
    std::array<std::vector<int64_t>, 2> counts_before;  ///< Same-view, then switch: running totals by shoot.
  };

  const SwitchModel& model_;
  Pool training_, validation_;
  SampleOptions sample_;
  SwitchTaskOptions options_;
  Ranks& ranks_;
};

}  // namespace sav
