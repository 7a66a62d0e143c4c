#include "pipeline/switch_training.h"

#include <algorithm>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "corpus/content_hash.h"
#include "pipeline/outputs.h"
#include "report/curves.h"
#include "train/switch_task.h"

namespace sav {
namespace {

using nlohmann::json;

constexpr const char* kCheckpointFile = "last.safetensors";
constexpr int kStatisticsSamples = 256;

/// Changes when any recording's labels do.
std::string fingerprint(const Recordings& recordings) {
  std::string hash;
  for (const std::string& key : recordings.keys) {
    const std::shared_ptr<const Recording> recording = recordings.load(key);
    hash += fmt::format("{} {}", key, recording->scene.speech.spans.size());
    for (const Moment& moment : recording->moments) {
      hash += fmt::format(" {}{}{}", moment.time.count(), to_string(moment.target), moment.exo_camera);
    }
    hash = hash_bytes(hash);
  }
  return hash;
}

void log_row(const json& row) {
  std::string line = fmt::format("Step {}: ", row["step"].get<int64_t>());
  if (row.contains("loss")) line += fmt::format("loss {:.3f}, ", row["loss"].get<double>());
  line += fmt::format("held-out loss {:.3f}", row["validation_loss"].get<double>());
  if (row.contains("auc")) line += fmt::format(", AUC {:.1f}", row["auc"].get<double>());
  spdlog::info("{}{}", line, row["best"] == true ? " (best)" : "");
}

TrainingResult result_of(const TrainingLog& log) {
  const json& best = *std::find_if(log.rbegin(), log.rend(), [](const json& row) { return row["best"] == true; });
  const auto figure = [&](const char* name) {
    return best.contains(name) ? std::optional(best[name].get<double>()) : std::nullopt;
  };
  return {log.back()["step"], best["step"], figure("accuracy"), figure("auc"), figure("ap")};
}

}  // namespace

Split split_recordings(const Recordings& all, const Config& config, uint64_t seed, const std::string& what) {
  std::vector<std::pair<std::string, std::string>> lots;
  for (const std::string& key : all.keys) {
    if (!all.load(key)->moments.empty()) lots.emplace_back(hash_bytes(fmt::format("{} {}", seed, key)), key);
  }
  if (lots.size() < 2) {
    fail("there {} {} with samples; training needs two or more, since one is held out", lots.size() == 1 ? "is" : "are",
         counted(std::ssize(lots), what));
  }
  std::ranges::sort(lots);
  const size_t held_out = std::clamp<size_t>(std::lround(config.number("train.validation_share", 0, 0.9) * lots.size()),
                                             1, lots.size() - 1);
  Split split{{.load = all.load}, {.load = all.load}};
  for (size_t i = 0; i < lots.size(); ++i)
    (i < held_out ? split.validation : split.training).keys.push_back(lots[i].second);
  return split;
}

TrainingFolder::TrainingFolder(fs::path folder, const RunOptions& run) : folder_(std::move(folder)), run_(run) {
  require_writable(folder_ / StoredModel::kFileName, {}, run.force || fs::exists(folder_ / kCheckpointFile));
}

TrainingResult TrainingFolder::train(SwitchModel& model, bool fresh, const SampleOptions& sample, Split data,
                                     const Config& config, const std::string& settings_group,
                                     StoredModel stored) const {
  for (const char* group : {"sample", "inputs", "model"}) stored.settings[group] = config.at(group);
  stored.trained_on.insert(data.training.keys.begin(), data.training.keys.end());
  // A longer or more patient run may carry on from a shorter one.
  json identity{stored.settings, stored.measurements,        config.at("train"),          config.at(settings_group),
                run_.seed,       fingerprint(data.training), fingerprint(data.validation)};
  for (json& group : identity) {
    if (group.is_object()) group.merge_patch({{"max_steps", nullptr}, {"patience", nullptr}});
  }
  const LoopOptions loop{.rate = config.number(settings_group + ".rate", 1e-12, 1e6),
                         .warmup_steps = config.whole("train.warmup_steps", 0, 1'000'000),
                         .weight_decay = config.number("train.weight_decay", 0, 100),
                         .clip_norm = config.number("train.clip_norm", 1e-6, 1e9),
                         .max_steps = config.whole("train.max_steps", 1, 1'000'000'000),
                         .validate_every = config.whole(settings_group + ".validate_every", 1, 1'000'000'000),
                         .patience = config.whole("train.patience", 1, 1'000'000),
                         .pretrained = !fresh,
                         .seed = run_.seed,
                         .checkpoint = folder_ / kCheckpointFile,
                         .identity = hash_bytes(identity.dump(-1, ' ', false, json::error_handler_t::replace))};
  const SwitchTask task(model, std::move(data.training), std::move(data.validation),
                        {.sample = sample,
                         .batch = config.whole("train.batch", 1, 65536),
                         .micro_batch = config.whole("train.micro_batch", 1, 65536),
                         .balance_switches = config.flag("train.balance_switches"),
                         .validation_samples = config.whole("train.validation_samples", 2, 100'000'000)});
  spdlog::info("Training on {}, {} of them switches; {} more are held out to choose the best step",
               counted(task.sample_count(), "sample"), task.switch_count(), task.validation_count());
  if (fresh && config.flag("model.standardize")) model.standardize_by(task.draw_samples(kStatisticsSamples, run_.seed));
  if (run_.force) fs::remove(loop.checkpoint);

  return result_of(sav::train(task, loop, [&](const TrainingLog& log) {
    log_row(log.back());
    if (log.back()["best"] == true) {
      model.store(stored.tensors);
      stored.measurements["validation"] = log.back();
      stored.write(folder_);
    }
    std::string lines;
    for (const json& row : log) lines += row.dump() + "\n";
    write_file(folder_ / "log.jsonl", lines);
    write_file(folder_ / "curves.svg", plot_curves(log));
  }));
}

}  // namespace sav
