#include <algorithm>
#include <list>
#include <mutex>
#include <random>

#include "commands/common/run_context.h"
#include "commands/common/subcommands.h"
#include "commands/train/switch_training.h"
#include "core/files.h"
#include "samples/corpus_index.h"

namespace sav {
namespace {

/// A small corpus is then opened once, and a large one still takes bounded memory.
constexpr size_t kCachedVideos = 64;

ShootSet with_recent_cached(ShootSet source) {
  struct Memory {
    std::mutex mutex;
    std::list<std::pair<std::string, std::shared_ptr<const LabelledShoot>>> entries;  ///< Newest first.
  };
  source.load = [load = source.load, memory = std::make_shared<Memory>()](const std::string& key) {
    std::unique_lock lock(memory->mutex);
    for (const auto& [known, labelled] : memory->entries) {
      if (known == key) return labelled;
    }
    lock.unlock();
    std::shared_ptr<const LabelledShoot> labelled = load(key);
    lock.lock();
    if (memory->entries.size() == kCachedVideos) memory->entries.pop_back();
    memory->entries.emplace_front(key, labelled);
    return labelled;
  };
  return source;
}

ShootSet with_shuffled_targets(ShootSet source, uint64_t seed) {
  source.look_up = nullptr;
  source.load = [load = source.load, seed](const std::string& key) {
    LabelledShoot labelled = *load(key);
    std::vector<Moment> others = labelled.moments;
    std::ranges::shuffle(others, std::mt19937_64(seed ^ std::hash<std::string>{}(key)));
    for (size_t i = 0; i < others.size(); ++i) labelled.moments[i].target = others[i].target;
    return std::make_shared<const LabelledShoot>(std::move(labelled));
  };
  return source;
}

/// The widths of the frame and of the text features. The latter is 0 if no video has narration.
std::pair<int64_t, int64_t> feature_widths(const Corpus& corpus) {
  const int64_t frame_width = corpus.load(corpus.keys().front()).frames.picture.size(1);
  for (const std::string& key : corpus.keys()) {
    if (!corpus.info().encoders.contains("text")) break;
    const NarrationFeatures narration = corpus.load(key).narration;
    if (!narration.spans.empty()) return {frame_width, narration.states.size(1)};
  }
  return {frame_width, 0};
}

}  // namespace

TrainingResult train_detector(const DetectorTrainingOptions& options) { return train_detector(options, {}); }

TrainingResult train_detector(const DetectorTrainingOptions& options, const SettingsChange& change,
                              const std::set<std::string>& left_out) {
  const TrainingFolder folder(options.output, options.run, {options.classifier});
  Settings settings = read_settings(options.run, nlohmann::json::object(), change);
  // A run that goes on keeps its split. One that the first release began has no test videos.
  if (folder.will_resume() && fs::exists(folder.path() / StoredModel::kFileName)) {
    settings.teach.test_share = StoredModel::read(folder.path()).settings.value("/teach/test_share"_json_pointer, 0.0);
  }
  const Compute compute = compute_of(options.run, settings);
  const Corpus corpus(options.corpus);
  const CorpusIndex index(corpus, settings.moments, folder.ranks().is_leader());
  ShootSet videos = index.shoots();
  require_switches(videos, options.corpus);
  std::erase_if(videos.keys, [&](const std::string& key) { return left_out.contains(key); });
  if (options.shuffle_labels) videos = with_shuffled_targets(std::move(videos), options.run.seed);
  const Split data = split_shoots(with_recent_cached(std::move(videos)), settings.switch_task.validation_share,
                                  settings.teach.test_share, options.run.seed, "video");

  StoredModel stored{.kind = "detector", .encoders = corpus.info().encoders, .settings = corpus.info().settings};
  add_classifier(stored, options.classifier);
  stored.set_style(index.style());

  SampleOptions sample = settings.sample;
  sample.candidates = false;
  auto [frame_width, text_width] = feature_widths(corpus);
  if (text_width == 0) spdlog::info("No video has narration, so the model learns from pictures alone");
  if (!sample.past_words && !sample.next_words) text_width = 0;
  if (text_width == 0) stored.encoders.erase("text");
  SwitchModel model(settings.switch_shape(frame_width, text_width), settings.switch_compute(compute), options.run.seed);
  return train_switch_model(folder, model, /*fresh=*/true, sample, data, settings, std::move(stored));
}

}  // namespace sav
