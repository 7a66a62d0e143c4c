#include "commands/train/switch_training.h"

#include "commands/common/run_context.h"
#include "commands/train/teaching.h"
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
                                  const SampleOptions& sample, const Split& data, const Settings& settings,
                                  StoredModel stored) {
  constexpr int kStatisticsSamples = 256;
  for (const char* group : {"sample", "inputs", "model"}) stored.settings[group] = settings.stored(group);
  stored.trained_on.insert(data.training.keys.begin(), data.training.keys.end());
  stored.validated_on.insert(data.validation.keys.begin(), data.validation.keys.end());
  const bool finetunes = stored.kind == "selector";
  // These change nothing in the network's training, so a run may go on with others.
  stored.settings.erase("teach");
  stored.measurements.erase("network_weight");
  const nlohmann::json identity =
      run_identity(settings, finetunes ? "finetune" : "train",
                   {stored.settings, stored.measurements, fingerprint(data.training), fingerprint(data.validation)});
  stored.settings["teach"] = {{"test_share", settings.teach.test_share},
                              {"alone", settings.teach.alone},
                              {"source", settings.moments.source_pattern}};
  if (!finetunes && settings.teach.next_view_head) add_next_view_head(stored, data, settings, folder.ranks());
  LoopOptions loop = folder.resumable(settings.train, identity);
  loop.pretrained = !fresh;
  if (finetunes) {
    loop.rate = settings.finetune_rate;
    loop.validate_every = settings.finetune_validate_every;
  }

  const SwitchTask task(model, data.training, data.validation, sample, settings.switch_task, folder.ranks());
  spdlog::info("Training on {}, {} of them switches; {} more are held out to choose the best step",
               counted(task.sample_count(), "sample"), task.switch_count(), task.validation_count());
  if (fresh && settings.switch_task.standardize) {
    std::vector<uint64_t> seeds(kStatisticsSamples);
    for (size_t i = 0; i < seeds.size(); ++i) seeds[i] = derived_seed(folder.seed(), i);
    model.standardize_by(task.draw(seeds, 0));
  }
  TrainingResult result = folder.train(task, loop, stored, [&](TensorMap& tensors) { model.store(tensors); });

  // A resumed run may find no better step. Its file then has the best network, and the rest as an earlier run made it.
  StoredModel best = StoredModel::read(folder.path()).without_next_view_head();
  best.tensors.merge(stored.tensors);
  best.settings = stored.settings;
  best.validated_on = stored.validated_on;
  const std::optional<double> earned =
      measure_network_weight(best, data.validation, settings.scorer(model.compute()), folder.ranks());
  result.network_weight = earned.value_or(0);
  result.is_weight_measured = earned.has_value();
  best.set_network_weight(result.network_weight);
  folder.ranks().barrier();
  if (folder.ranks().is_leader()) best.update(folder.path());
  result.test_videos = std::ssize(data.test.keys);
  return result;
}

}  // namespace sav
