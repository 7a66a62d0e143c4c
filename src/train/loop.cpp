#include "train/loop.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include <ATen/ATen.h>
#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/interrupt.h"
#include "core/progress.h"
#include "core/stored_format.h"
#include "distributed/ranks.h"
#include "nn/batch_limit.h"

namespace sav {
namespace {

using nlohmann::json;

constexpr StoredFormat kFormat{"sav-checkpoint", 1};
/// A loss near 0 creeps down for ever, which would outlast any patience.
constexpr double kLeastGain = 1e-4;

class Loop {
 public:
  Loop(const TrainingTask& task, const LoopOptions& options, Ranks& ranks,
       const std::function<void(const TrainingLog&)>& on_validated)
      : task_(task),
        options_(options),
        on_validated_(on_validated),
        ranks_(ranks),
        stepper_(task, options.step, ranks),
        loss_sum_(at::zeros_like(stepper_.optimizer().state().at("steps"))) {}

  TrainingLog run() {
    ranks_.barrier_without_timeout();  // The leader may have removed a checkpoint.
    if (fs::exists(options_.checkpoint)) resume();
    require_one_job();
    // A signal reaches the ranks at different moments, so they agree on a step to stop at.
    std::optional<HeldInterrupts> held;
    if (ranks_.size() > 1) held.emplace();
    try {
      advance();
    } catch (const Interrupted&) {
      save();
      ranks_.barrier();
      spdlog::info("Saved at step {}; to go on, run the same command without `force`", step_);
      throw;
    }
    return log_;
  }

 private:
  /// Ranks then also have the same weights, which come from the seed or from the checkpoint.
  void require_one_job() {
    const uint64_t mine = hash_to_integer(options_.identity + std::to_string(step_));
    if (std::ranges::count(ranks_.gather(std::vector{mine}), mine) == ranks_.size()) return;
    fail_in(options_.checkpoint.parent_path(),
            "the ranks see different data, settings or checkpoints; keep them all on a shared file system");
  }

  void advance() {
    // Early stopping may end training before the time shown.
    Progress progress("Training, at most", options_.max_steps - step_);
    while (true) {
      const bool due = step_ % options_.validate_every == 0 || step_ == options_.max_steps;
      if (due && (log_.empty() || log_.back()["step"] != step_)) validate();
      if (step_ >= options_.max_steps || stale_validations() >= options_.patience) return;
      loss_sum_ += stepper_.step(step_, rate(step_ + 1));
      ++step_;
      if (ranks_.any(interrupt_requested())) throw Interrupted();
      progress.advance();
    }
  }

  [[nodiscard]] double rate(int64_t step) const {
    return options_.rate * std::min(1.0, static_cast<double>(step) / std::max<int64_t>(options_.warmup_steps, 1));
  }

  [[nodiscard]] int stale_validations() const {
    return static_cast<int>(
        std::find_if(log_.rbegin(), log_.rend(), [](const json& row) { return row["best"] == true; }) - log_.rbegin());
  }

  void validate() {
    require_finite();
    const Validation validation = task_.validate();
    json row = validation.figures;
    const bool is_best = !best_score_ || (validation.score && *validation.score > *best_score_ + kLeastGain);
    row.update({{"step", step_}, {"rate", rate(step_)}, {"best", is_best}});
    if (!log_.empty()) row["loss"] = loss_sum_.item<double>() / (step_ - log_.back()["step"].get<int64_t>());
    if (is_best && (step_ > 0 || options_.pretrained)) best_score_ = validation.score;
    log_.push_back(std::move(row));
    loss_sum_.zero_();
    if (ranks_.is_leader()) on_validated_(log_);
    save();
    ranks_.barrier();
  }

  void require_finite() const {
    const auto finite = [](const auto& named) { return named.second.isfinite().all().template item<bool>(); };
    if (std::isfinite(loss_sum_.item<double>()) && std::ranges::all_of(task_.parameters(), finite)) return;
    throw SystemError(fmt::format(
        "the loss is not finite at step {}; the last good model is kept. Lower the rate and train again with `force`",
        step_));
  }

  void save() {
    require_finite();
    if (!ranks_.is_leader()) return;
    json header = kFormat.stamp();
    header.update({{"identity", options_.identity}, {"step", step_}, {"log", log_}});
    if (best_score_) header["best_score"] = *best_score_;
    TensorMap state = stepper_.optimizer().state();
    state["loss_sum"] = loss_sum_;
    ArrayFile file = to_arrays(state);
    file.metadata["sav"] = header.dump();
    file.add_checksum();
    write_array_file(options_.checkpoint, file);
  }

  void resume() {
    ArrayFile file = read_array_file(options_.checkpoint);
    json header = json::parse(file.metadata["sav"], nullptr, /*allow_exceptions=*/false);
    kFormat.check(header, options_.checkpoint);
    if (!file.is_intact()) fail_in(options_.checkpoint, "is damaged; copy it again, or pass `force` to start again");
    if (header["identity"] != options_.identity) {
      fail_in(options_.checkpoint, "is of a run with other settings or data; pass `force` to start again");
    }
    const Weights state(options_.checkpoint.string(), to_tensors(file));
    stepper_.optimizer().restore(state);
    loss_sum_.copy_(state.get("loss_sum", {}));
    step_ = header.at("step");
    log_ = header.at("log").get<TrainingLog>();
    if (header.contains("best_score")) best_score_ = header["best_score"];
    spdlog::info("Going on from step {}", step_);
  }

  const TrainingTask& task_;
  const LoopOptions& options_;
  const std::function<void(const TrainingLog&)>& on_validated_;
  Ranks& ranks_;
  Stepper stepper_;
  at::Tensor loss_sum_;  ///< Since the last validation. It stays on the device, so that no step waits for it.
  int64_t step_ = 0;
  TrainingLog log_;
  std::optional<double> best_score_;
};

}  // namespace

TrainingLog train(const TrainingTask& task, const LoopOptions& options, Ranks& ranks,
                  const std::function<void(const TrainingLog&)>& on_validated) {
  TrainingLog log;
  within_gpu_memory("make the model smaller", [&] { log = Loop(task, options, ranks, on_validated).run(); });
  return log;
}

}  // namespace sav
