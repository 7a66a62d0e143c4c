#include "commands/train/switch_training.h"

#include <algorithm>

#include "commands/common/run_context.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/seeds.h"
#include "core/text.h"
#include "models/heads.h"
#include "train/switch_task.h"

namespace sav {

std::string fingerprint(const ShootSet& shoots) {
  std::string all;
  for (const std::string& key : shoots.keys) all += fmt::format("{} {}\n", key, shoots.summary(key).fingerprint);
  return hash_bytes(all);
}

Split split_shoots(const ShootSet& all, double validation_share, uint64_t seed, const std::string& what) {
  std::vector<std::pair<std::string, std::string>> draws;
  for (const std::string& key : all.keys) {
    const auto [same_views, switches] = all.summary(key).moments;
    if (same_views + switches > 0) draws.emplace_back(hash_bytes(fmt::format("{} {}", seed, key)), key);
  }
  if (draws.size() < 2) {
    fail("there {} {} with samples; training needs two or more, since one is held out",
         draws.size() == 1 ? "is" : "are", counted(std::ssize(draws), what));
  }
  std::ranges::sort(draws);
  const size_t held_out = std::clamp<size_t>(std::lround(validation_share * draws.size()), 1, draws.size() - 1);
  Split split{{{}, all.load, all.look_up}, {{}, all.load, all.look_up}};
  for (size_t i = 0; i < draws.size(); ++i)
    (i < held_out ? split.validation : split.training).keys.push_back(draws[i].second);
  return split;
}

void add_classifier(StoredModel& model, const fs::path& folder) {
  const StoredModel source = load_model(folder);
  const EncoderIdentity& frames = model.encoders.at("frames");
  if (folder.empty() && !source.encoders.at("frames").suits(frames)) {
    spdlog::warn(
        "the shipped view classifier does not suit these features; without `classifier` the model cannot edit");
    return;
  }
  source.require_encoder("frames", frames);
  ViewClassifier::load(source.weights()).store(model.tensors);
}

TrainingResult train_switch_model(const TrainingFolder& folder, SwitchModel& model, bool fresh,
                                  const SampleOptions& sample, Split data, const Settings& settings,
                                  StoredModel stored) {
  constexpr int kStatisticsSamples = 256;
  for (const char* group : {"sample", "inputs", "model"}) stored.settings[group] = settings.stored(group);
  stored.trained_on.insert(data.training.keys.begin(), data.training.keys.end());
  const bool finetunes = stored.kind == "selector";
  const nlohmann::json identity =
      run_identity(settings, finetunes ? "finetune" : "train",
                   {stored.settings, stored.measurements, fingerprint(data.training), fingerprint(data.validation)});
  LoopOptions loop = folder.resumable(settings.train, identity);
  loop.pretrained = !fresh;
  if (finetunes) {
    loop.rate = settings.finetune_rate;
    loop.validate_every = settings.finetune_validate_every;
  }

  const SwitchTask task(model, std::move(data.training), std::move(data.validation), sample, settings.switch_task,
                        folder.ranks());
  spdlog::info("Training on {}, {} of them switches; {} more are held out to choose the best step",
               counted(task.sample_count(), "sample"), task.switch_count(), task.validation_count());
  if (fresh && settings.switch_task.standardize) {
    std::vector<uint64_t> seeds(kStatisticsSamples);
    for (size_t i = 0; i < seeds.size(); ++i) seeds[i] = derived_seed(folder.seed(), i);
    model.standardize_by(task.draw(seeds, 0));
  }
  return folder.train(task, loop, std::move(stored), [&](TensorMap& tensors) { model.store(tensors); });
}

}  // namespace sav
