#include "train/loop.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <optional>

#include <ATen/ATen.h>
#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/interrupt.h"
#include "core/progress.h"
#include "core/stored_format.h"
#include "train/adamw.h"

namespace sav {
namespace {

using nlohmann::json;

constexpr StoredFormat kFormat{"sav-checkpoint", 1};

/// All of a step's chance comes from this, so no generator's state needs saving.
uint64_t seed_of_step(uint64_t seed, int64_t step) { return seed * 0x9E3779B97F4A7C15 + step; }

class Loop {
 public:
  Loop(const TrainingTask& task, const LoopOptions& options,
       const std::function<void(const TrainingLog&)>& on_validated)
      : task_(task),
        options_(options),
        on_validated_(on_validated),
        optimizer_(task.parameters(), options.weight_decay,
                   [&](const std::string& name) { return task.rate_scale(name); }),
        loss_sum_(at::zeros_like(optimizer_.state().at("steps"))) {}

  TrainingLog run() {
    if (fs::exists(options_.checkpoint)) resume();
    try {
      advance();
    } catch (const Interrupted&) {
      save();
      spdlog::info("Saved at step {}; run the same command to go on", step_);
      throw;
    }
    return log_;
  }

 private:
  void advance() {
    // Early stopping may end training before the time shown.
    Progress progress("Training, at most", options_.max_steps - step_);
    const auto draw = [this](int64_t step) {
      return std::async(std::launch::async, [this, step] { return task_.draw(seed_of_step(options_.seed, step)); });
    };
    std::future<std::vector<TensorMap>> next = draw(step_);
    while (true) {
      const bool due = step_ % options_.validate_every == 0 || step_ == options_.max_steps;
      if (due && (log_.empty() || log_.back()["step"] != step_)) validate();
      if (step_ >= options_.max_steps || stale_validations() >= options_.patience) return;

      const std::vector<TensorMap> parts = std::exchange(next, draw(step_ + 1)).get();
      at::manual_seed(seed_of_step(options_.seed, step_));
      for (const TensorMap& part : parts) {
        const at::Tensor loss = task_.loss(part);
        loss.backward();
        loss_sum_ += loss.detach();
      }
      ++step_;
      optimizer_.step(rate(), options_.clip_norm);
      progress.advance();
    }
  }

  [[nodiscard]] double rate() const {
    return options_.rate * std::min(1.0, static_cast<double>(step_) / std::max<int64_t>(options_.warmup_steps, 1));
  }

  [[nodiscard]] int stale_validations() const {
    return static_cast<int>(
        std::find_if(log_.rbegin(), log_.rend(), [](const json& row) { return row["best"] == true; }) - log_.rbegin());
  }

  void validate() {
    require_finite();
    const Validation validation = task_.validate();
    json row = validation.figures;
    row.update({{"step", step_}, {"rate", rate()}, {"best", !best_score_ || validation.score > *best_score_}});
    if (!log_.empty()) row["loss"] = loss_sum_.item<double>() / (step_ - log_.back()["step"].get<int64_t>());
    if (row["best"] == true && (step_ > 0 || options_.pretrained)) best_score_ = validation.score;
    log_.push_back(std::move(row));
    loss_sum_.zero_();
    on_validated_(log_);
    save();
  }

  void require_finite() const {
    const auto finite = [](const auto& named) { return named.second.isfinite().all().template item<bool>(); };
    if (std::isfinite(loss_sum_.item<double>()) && std::ranges::all_of(task_.parameters(), finite)) return;
    throw SystemError(fmt::format(
        "the loss is not finite at step {}; the last good model is kept. Lower the rate and train again with --force",
        step_));
  }

  void save() const {
    require_finite();
    json header = kFormat.stamp();
    header.update({{"identity", options_.identity}, {"step", step_}, {"log", log_}});
    if (best_score_) header["best_score"] = *best_score_;
    TensorFile file{optimizer_.state(), {{"sav", header.dump()}}};
    file.tensors["loss_sum"] = loss_sum_;
    write_safetensors(options_.checkpoint, file);
  }

  void resume() {
    TensorFile file = read_safetensors(options_.checkpoint);
    json header = json::parse(file.metadata["sav"], nullptr, /*allow_exceptions=*/false);
    kFormat.check(header, options_.checkpoint);
    if (header["identity"] != options_.identity) {
      fail_in(options_.checkpoint, "is of a run with other settings or data; pass --force to start again");
    }
    const Weights state(options_.checkpoint.string(), std::move(file.tensors));
    optimizer_.restore(state);
    loss_sum_.copy_(state.get("loss_sum", {}));
    step_ = header.at("step");
    log_ = header.at("log").get<TrainingLog>();
    if (header.contains("best_score")) best_score_ = header["best_score"];
    spdlog::info("Going on from step {}", step_);
  }

  const TrainingTask& task_;
  const LoopOptions& options_;
  const std::function<void(const TrainingLog&)>& on_validated_;
  AdamW optimizer_;
  at::Tensor loss_sum_;  ///< Since the last validation. It stays on the device, so that no step waits for it.
  int64_t step_ = 0;
  TrainingLog log_;
  std::optional<double> best_score_;
};

}  // namespace

TrainingLog train(const TrainingTask& task, const LoopOptions& options,
                  const std::function<void(const TrainingLog&)>& on_validated) {
  return Loop(task, options, on_validated).run();
}

}  // namespace sav
