#include <algorithm>
#include <list>
#include <mutex>
#include <random>

#include "core/files.h"
#include "pipeline/corpus_index.h"
#include "pipeline/switch_settings.h"
#include "pipeline/switch_training.h"
#include "pipeline/workbench.h"
#include "sav/train.h"

namespace sav {
namespace {

/// A small corpus is then opened once, and a large one still takes bounded memory.
constexpr size_t kRememberedVideos = 64;

Recordings remembering(Recordings source) {
  struct Memory {
    std::mutex mutex;
    std::list<std::pair<std::string, std::shared_ptr<const Recording>>> entries;  ///< Newest first.
  };
  source.load = [load = source.load, memory = std::make_shared<Memory>()](const std::string& key) {
    std::unique_lock lock(memory->mutex);
    for (const auto& [known, recording] : memory->entries) {
      if (known == key) return recording;
    }
    lock.unlock();
    std::shared_ptr<const Recording> recording = load(key);
    lock.lock();
    if (memory->entries.size() == kRememberedVideos) memory->entries.pop_back();
    memory->entries.emplace_front(key, recording);
    return recording;
  };
  return source;
}

Recordings with_shuffled_targets(Recordings source, uint64_t seed) {
  source.look_up = nullptr;
  source.load = [load = source.load, seed](const std::string& key) {
    Recording recording = *load(key);
    std::vector<Moment> others = recording.moments;
    std::ranges::shuffle(others, std::mt19937_64(seed ^ std::hash<std::string>{}(key)));
    for (size_t i = 0; i < others.size(); ++i) recording.moments[i].target = others[i].target;
    return std::make_shared<const Recording>(std::move(recording));
  };
  return source;
}

/// Of the frame features and of the text features; 0 if no video has narration.
std::pair<int64_t, int64_t> feature_widths(const Corpus& corpus) {
  const int64_t frame_width = corpus.load(corpus.keys().front()).frames.picture.size(1);
  for (const std::string& key : corpus.keys()) {
    if (!corpus.info().encoders.contains("text")) break;
    const SpeechFeatures speech = corpus.load(key).speech;
    if (!speech.spans.empty()) return {frame_width, speech.states.size(1)};
  }
  return {frame_width, 0};
}

}  // namespace

TrainingResult train_detector(const DetectorTrainingOptions& options) {
  const TrainingFolder folder(options.output, options.run, {options.classifier});
  const Config config(options.run);
  const Compute compute = compute_of(options.run, config);
  const Corpus corpus(options.corpus);
  const CorpusIndex index(corpus, config);
  Recordings videos = index.recordings();
  if (options.shuffle_labels) videos = with_shuffled_targets(std::move(videos), options.run.seed);
  Split data = split_recordings(remembering(std::move(videos)), config, options.run.seed, "video");

  StoredModel stored{.kind = "detector", .encoders = corpus.info().encoders, .settings = corpus.info().settings};
  add_classifier(stored, options.classifier);
  const Style style = index.style();
  stored.measurements["style"] = {{"cuts_per_minute", style.cuts_per_minute}, {"ego_share", style.ego_share}};

  const SampleOptions sample = sample_options(config, /*selector=*/false);
  auto [frame_width, text_width] = feature_widths(corpus);
  if (text_width == 0) spdlog::info("No video has narration, so the model learns from pictures alone");
  if (!sample.past_words && !sample.next_words) text_width = 0;
  if (text_width == 0) stored.encoders.erase("text");
  at::manual_seed(options.run.seed);
  SwitchModel model(switch_shape(config, frame_width, text_width), switch_compute(config, compute));
  return train_switch_model(folder, model, /*fresh=*/true, sample, std::move(data), config, "train", std::move(stored));
}

}  // namespace sav
