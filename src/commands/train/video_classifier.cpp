
#include <algorithm>
#include <future>
#include <random>

#include "analysis/pixels.h"
#include "commands/common/run_context.h"
#include "commands/train/training_folder.h"
#include "commands/train/view_labels.h"
#include "core/fail.h"
#include "core/stable_id.h"
#include "core/text.h"
#include "train/video_task.h"

namespace sav {
namespace {

/// Holds whole groups out for validation where the labels name none.
std::vector<std::string> splits_of(const Labels& labels, const Settings& settings, uint64_t seed) {
  std::vector<std::string> splits = labels.splits;
  splits.resize(labels.items.size(), "train");
  if (std::ranges::count(splits, "val") > 0) return splits;
  // Each view has its own draw, so that both are held out.
  for (const View view : {View::kEgo, View::kExo}) {
    std::map<double, std::string> groups;
    bool has_some = false;
    for (size_t i = 0; i < splits.size(); ++i) {
      if (labels.views[i] != view) continue;
      has_some = has_some || splits[i] == "val";
      if (splits[i] == "train") groups[stable_random(std::to_string(seed), labels.groups[i])] = labels.groups[i];
    }
    const size_t held_out = std::max<size_t>(std::lround(settings.classifier.validation_share * groups.size()), 1);
    for (auto group = groups.begin();
         !has_some && group != groups.end() && std::cmp_less(std::distance(groups.begin(), group), held_out); ++group) {
      for (size_t i = 0; i < splits.size(); ++i) {
        if (labels.groups[i] == group->second) splits[i] = "val";
      }
    }
  }
  return splits;
}

at::Tensor draw_clip(const MediaInfo& media, Time length, int side, std::optional<uint64_t> seed) {
  std::mt19937_64 random(seed.value_or(0));
  const auto share = [&] { return seed ? static_cast<double>(random() >> 11) * 0x1p-53 : 0.5; };
  const Time begin = from_seconds(share() * to_seconds(std::max(media.duration - length, Time{})));
  VideoReader reader(media, {.threads = 1});
  const at::Tensor clip = read_frame_stack(reader, *media.video, {begin, std::min(begin + length, media.duration)},
                                           {SlowR50::kFrames, side}, share());
  return share() < 0.5 ? clip.flip(2) : clip;
}

VideoSource source_of(const LabelledVideos& videos, const std::vector<std::string>& splits, const std::string& split,
                      const Settings& settings) {
  VideoSource source;
  std::vector<const MediaInfo*> files;
  for (size_t i = 0; i < splits.size(); ++i) {
    if (splits[i] != split) continue;
    source.views.push_back(videos.labels.views[i]);
    files.push_back(&videos.files[i]);
  }
  source.clips = [files, length = settings.shots.clip_length, side = settings.classifier.pixels](
                     std::span<const size_t> wanted, std::span<const uint64_t> seeds) {
    std::vector<std::future<at::Tensor>> decoding;
    for (const size_t index : wanted) {
      const auto seed = seeds.empty() ? std::nullopt : std::optional(seeds[decoding.size()]);
      decoding.push_back(std::async(std::launch::async, draw_clip, std::cref(*files[index]), length, side, seed));
    }
    std::vector<at::Tensor> clips(decoding.size());
    std::ranges::transform(decoding, clips.begin(), &std::future<at::Tensor>::get);
    return at::stack(clips);
  };
  return source;
}

}  // namespace

std::vector<Measurement> train_video_classifier(const ClassifierTrainingOptions& options) {
  if (options.weights.empty()) {
    fail("Slow-R50 starts from pretrained weights; pass `weights` SLOW_8x8_R50.pyth, from pytorchvideo's model zoo");
  }
  const TrainingFolder folder(options.output, options.run, {options.labels, options.weights});
  const RunContext context(options.run);
  const Settings& settings = context.settings;
  const VideoClassifier model = VideoClassifier::from_pretrained(Weights::read(options.weights, {options.weights}),
                                                                 context.compute, options.run.seed);
  const LabelledVideos videos = read_labelled_videos(options, settings);
  const std::vector<std::string> splits = splits_of(videos.labels, settings, options.run.seed);
  const VideoSource training = source_of(videos, splits, "train", settings),
                    validation = source_of(videos, splits, "val", settings),
                    test = source_of(videos, splits, "test", settings);
  if (std::set(training.views.begin(), training.views.end()).size() < 2) {
    fail("too few videos are left to train on; each view needs two groups or more, since one is held out");
  }
  spdlog::info("Training on {}; {} more are held out to choose the best step, and {} to test",
               counted(std::ssize(training.views), "video"), validation.views.size(), test.views.size());

  const nlohmann::json data{context.cache.key_of(options.weights), videos.labels.items, videos.labels.views, splits,
                            settings.stored("shots.clip_s")};
  LoopOptions loop = folder.resumable(settings.train, run_identity(settings, "classifier", data));
  loop.step.batch = settings.classifier.batch;
  loop.step.micro_batch = settings.classifier.micro_batch;
  loop.rate = settings.classifier.rate;
  loop.validate_every = settings.classifier.validate_every;
  const VideoTaskOptions batches{loop.step.micro_batch, settings.classifier.head_rate / loop.rate};
  folder.train(VideoTask(model, training, validation, batches, folder.ranks()), loop,
               {.kind = "classifier", .settings = {{"classifier", settings.stored("classifier")}}},
               [&](TensorMap& tensors) { model.store(tensors); });

  StoredModel best = StoredModel::read(folder.path());
  const VideoClassifier kept(best.weights(), context.compute);
  std::vector<Measurement> measurements{
      measure("validation", predict(kept, validation, batches.validation_batch, folder.ranks()))};
  if (!test.views.empty())
    measurements.push_back(measure("test", predict(kept, test, batches.validation_batch, folder.ranks())));
  add_measurements(best, "view", measurements);
  if (ranks_of(options.run).is_leader()) folder.write_measured(best);
  return measurements;
}

}  // namespace sav
