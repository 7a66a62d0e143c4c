#include <algorithm>
#include <chrono>
#include <ranges>

#include "analysis/pretrained.h"
#include "commands/common/run_context.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/interrupt.h"
#include "core/output_set.h"
#include "core/stable_id.h"
#include "core/stored_format.h"
#include "core/text.h"
#include "media/decode/frame_sampler.h"
#include "media/probe/probe.h"
#include "narration/words.h"
#include "nn/frozen_linear.h"

namespace sav {
namespace {

using Clock = std::chrono::steady_clock;

constexpr StoredFormat kFormat{"sav-dataset-survey", 1};
constexpr size_t kSampledVideos = 24;
constexpr size_t kListedMissing = 20;

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

/// Totals over the selection, scaled up from a few of its videos.
struct Extent {
  double seconds = 0, sentences = 0, words = 0;
  double decoding_s = 0;  ///< On one core.
};

/// For a second of video, from its first few.
double decoding_time(const MediaInfo& media) {
  constexpr int kSeconds = 3;
  const Clock::time_point start = Clock::now();
  FrameSampler sampler(media, {.rate = {1, 1}, .size = {16, 16}, .watcher = [](const AVFrame&, Time) {}});
  int samples = 0;
  while (samples <= kSeconds && sampler.next()) ++samples;
  return seconds_since(start) / std::max(samples - 1, 1);
}

Extent estimate_extent(const Manifest& manifest) {
  std::map<double, const DatasetEntry*> by_draw;
  for (const DatasetEntry& entry : manifest.entries) by_draw[stable_random("survey", entry.id)] = &entry;
  Extent sum;
  double sampled = 0;
  for (const DatasetEntry* entry : by_draw | std::views::values | std::views::take(kSampledVideos)) {
    throw_if_interrupted();
    try {
      const MediaInfo media = probe(entry->videos.front().path);
      const Narration narration = manifest.narration(*entry);
      const double seconds = to_seconds(media.duration) * std::min<size_t>(entry->videos.size(), 2);
      sum.decoding_s += seconds * decoding_time(media);
      sum.seconds += seconds;
      sum.sentences += std::ssize(narration);
      for (const Utterance& utterance : narration) sum.words += count_words(utterance.text);
      ++sampled;
    } catch (const Error& error) {
      spdlog::warn(error.what());
    }
  }
  const double scale = sampled > 0 ? std::ssize(manifest.entries) / sampled : 0;
  return {sum.seconds * scale, sum.sentences * scale, sum.words * scale, sum.decoding_s * scale};
}

double operations_per_second(const Compute& compute) {
  const int64_t rows = compute.device.is_cpu() ? 512 : 16384, width = compute.device.is_cpu() ? 768 : 4096;
  const FrozenLinear layer(at::ones({width, width}), std::nullopt, compute);
  const at::Tensor input = at::ones({rows, width}, at::device(compute.device).dtype(compute.dtype));
  double least_s = 1e9;
  for (int round = 0; round < 10; ++round) {
    const Clock::time_point start = Clock::now();
    layer(input)[0][0].item();  // Waits for a GPU.
    least_s = std::min(least_s, seconds_since(start));
  }
  return 2.0 * rows * width * width / least_s;
}

DatasetCost estimate_cost(const Extent& extent, const Settings& settings, const Compute& compute) {
  constexpr double kTokensPerWord = 1.35, kHalfBytes = 2;
  constexpr double kSlowR50PerPixel = 1.66e6;  // Operations for a clip, by the pixels of one frame.
  const ModelConfig vision = Pretrained(settings.frames.encoder).config();
  const double frames = extent.seconds * settings.frames.per_second, tokens = settings.frames.patches + 1;
  const auto width = static_cast<double>(vision.size("hidden_size"));
  double bytes = frames * 3 * width * kHalfBytes;
  double operations = frames * tokens * vision.size("num_hidden_layers") * (24 * width * width + 4 * tokens * width);
  if (settings.classifier.kind == ClassifierKind::kSlowR50) {
    operations += extent.seconds / to_seconds(settings.shots.clip_length) * kSlowR50PerPixel *
                  std::pow(settings.classifier.pixels, 2);
  }
  if (extent.words > 0) {
    const ModelConfig text = Pretrained(settings.text.encoder).config();
    const double text_tokens = extent.words * kTokensPerWord, text_width = text.number("hidden_size");
    bytes += (settings.text.per_token ? text_tokens : extent.sentences) * text_width * kHalfBytes;
    operations += text_tokens * text.size("num_hidden_layers") * 2 * text_width *
                  (4 * text_width + 3 * text.number("intermediate_size"));
  }
  const double encoding_s = operations / operations_per_second(compute), decoding_s = extent.decoding_s / cpu_threads();
  return {bytes / 1e9, (compute.device.is_cpu() ? encoding_s + decoding_s : std::max(encoding_s, decoding_s)) / 3600};
}

std::string to_json(const DatasetSurvey& survey) {
  nlohmann::json json = kFormat.stamp();
  json.update({{"videos_found", survey.videos_found},
               {"videos_missing", survey.videos_missing},
               {"videos_selected", survey.videos_selected},
               {"videos_narrated", survey.videos_narrated},
               {"splits", survey.splits},
               {"hours", survey.hours},
               {"missing", survey.missing}});
  if (survey.cost)
    json.update({{"feature_gigabytes", survey.cost->gigabytes}, {"least_hours", survey.cost->least_hours}});
  return json.dump(2, ' ', /*ensure_ascii=*/false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace

DatasetSurvey survey_dataset(const DatasetSource& source, const fs::path& json, const RunOptions& run) {
  OutputSet outputs({run.config}, run.force);
  if (!json.empty()) outputs.reserve(json);
  const Settings settings = read_settings(run);
  const Compute compute = compute_of(run, settings);
  Manifest manifest = read_manifest(source, settings.dataset);
  DatasetSurvey survey{manifest.found, std::ssize(manifest.missing), std::ssize(manifest.entries)};
  for (const DatasetEntry& entry : manifest.entries) {
    survey.videos_narrated += entry.narration.empty() ? 0 : 1;
    ++survey.splits[entry.split.empty() ? "none" : entry.split];
  }
  survey.missing.assign(manifest.missing.begin(),
                        manifest.missing.begin() + std::min(kListedMissing, manifest.missing.size()));
  const Extent extent = estimate_extent(manifest);
  survey.hours = extent.seconds / 3600;
  try {
    // Charades-Ego is read as pixels, and leaves no features.
    if (extent.seconds > 0 && source.dataset != Dataset::kCharadesEgo)
      survey.cost = estimate_cost(extent, settings, compute);
  } catch (const std::runtime_error& error) {
    throw_if_interrupted();
    spdlog::warn("disk and time are not estimated: {}", error.what());
  }
  if (!json.empty()) outputs.stage(json).append(to_json(survey));
  outputs.commit();
  return survey;
}

}  // namespace sav
