#include "pipeline/corpus_builder.h"

#include <algorithm>
#include <numeric>

#include "core/fail.h"
#include "core/files.h"
#include "core/progress.h"
#include "core/text.h"
#include "media/damaged_spans.h"
#include "timeline/events.h"

namespace sav {
namespace {

/// Enough to keep every decoder busy, and few enough that a huge folder gives results early and in little memory.
constexpr size_t kVideosPerPass = 256;

std::optional<TextAnalyzer> text_analyzer_for(const Workbench& bench, const std::vector<EditedVideo>& videos) {
  if (std::ranges::all_of(videos, [](const EditedVideo& video) { return video.narration.empty(); })) return {};
  return std::optional<TextAnalyzer>(std::in_place, bench);
}

}  // namespace

ProbedFile probe_edited_video(const fs::path& path) {
  ProbedFile file = probe_file(path);
  const MediaInfo& media = file.media;
  if (!media.video) fail_in(path, "has sound but no picture; name edited videos");
  if (whole_frames(media, media.video->rate) < 2) fail_in(path, "is a still picture; name edited videos");
  return file;
}

CorpusBuilder::CorpusBuilder(const Workbench& bench, const StoredModel& classifier,
                             const std::vector<EditedVideo>& videos, NarrationReader read)
    : bench_(bench),
      videos_(videos),
      read_(std::move(read)),
      labeller_(bench.config, classifier, bench.compute),
      frames_(bench),
      frame_shelf_(frames_.shelf()),
      text_(text_analyzer_for(bench, videos)),
      writer_(bench.store, manifest(classifier)),
      outcomes_(videos.size()) {}

CorpusManifest CorpusBuilder::manifest(const StoredModel& classifier) const {
  if (!VideoClassifier::holds(classifier.weights())) classifier.require_encoder("frames", frames_.identity());
  const Config& config = bench_.config;
  CorpusInfo info{
      {{"frames", frames_.identity()}}, {{"frames", config.at("frames")}, {"text", config.at("text")}}, frames_.rate()};
  if (text_) info.encoders["text"] = text_->identity();
  return {std::move(info), config.at("shots"), labeller_.classifier_hash()};
}

std::vector<VideoOutcome> CorpusBuilder::build() && {
  // Of a video's copies the first counts, so it must be one with narration if any has.
  std::vector<size_t> order(videos_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(order, [&](size_t index) { return !videos_[index].narration.empty(); });
  for (size_t begin = 0; begin < videos_.size(); begin += kVideosPerPass) {
    const size_t end = std::min(begin + kVideosPerPass, videos_.size());
    if (videos_.size() > kVideosPerPass) spdlog::info("Videos {} to {} of {}", begin + 1, end, videos_.size());
    std::vector<FrameJob> jobs;
    {
      const auto count = static_cast<int64_t>(end - begin);
      Progress progress("Preparing " + counted(count, "video"), count);
      for (size_t index = begin; index < end; ++index) {
        if (std::optional<FrameJob> job = prepare(order[index])) jobs.push_back(std::move(*job));
        progress.advance();
      }
    }
    frames_.run(std::move(jobs));
  }
  for (VideoOutcome& outcome : outcomes_) {
    // A copy shares the fate of its original.
    if (outcome.failure.empty()) outcome.failure = outcomes_[first_with_key_.at(outcome.key)].failure;
  }
  return std::move(outcomes_);
}

/// Does all that needs no decoding, and gives the rest as a job.
std::optional<FrameJob> CorpusBuilder::prepare(size_t index) {
  std::optional<MediaInfo> media = identify(index);
  if (!media) return std::nullopt;
  const EditedVideo& video = videos_[index];
  const std::string& key = outcomes_[index].key;
  if (const auto [first, is_new] = first_with_key_.emplace(key, index); !is_new) {
    spdlog::warn("{} is a copy of {}, and counts once", video.path, videos_[first->second].path);
    return std::nullopt;
  }

  std::optional<VideoRecord> record = writer_.find(key);
  SpeechRecord speech = listen(index, record ? record->speech : SpeechRecord());
  if (!record) return decoding_job(index, std::move(*media), std::move(speech));
  if (video.narration.empty() && !record->speech.spans.empty()) {
    spdlog::warn("{} no longer has narration beside it, so the corpus now has none for it", video.path);
  }
  writer_.update(key, std::move(*record), media->path, speech);
  return std::nullopt;
}

/// Gives the video its key, or else its failure.
std::optional<MediaInfo> CorpusBuilder::identify(size_t index) {
  const fs::path path = videos_[index].path;
  try {
    ProbedFile file = probe_edited_video(path);
    if (!file.damage.empty()) spdlog::warn("{} {}, and is used up to there", path.string(), file.damage);
    outcomes_[index].key = bench_.store.key_of(path);
    return std::move(file.media);
  } catch (const Error& error) {
    leave_out(index, error);
    return std::nullopt;
  }
}

/// `earlier` stays while the narration cannot be read.
SpeechRecord CorpusBuilder::listen(size_t index, const SpeechRecord& earlier) {
  const EditedVideo& video = videos_[index];
  if (!text_ || video.narration.empty()) return {};
  Narration narration;
  try {
    narration = read_(index);
  } catch (const Error& error) {
    spdlog::warn("{}. Until then {} {}", error.what(), video.path,
                 earlier.spans.empty() ? "has no narration" : "keeps the narration that it had");
    return earlier;
  }
  if (narration.empty()) return {};
  AnalyzedSpeech speech = text_->analyze(narration);
  return {std::move(speech.features.spans), std::move(speech.features.first_rows),
          speech.entry.lexically_relative(bench_.store.root()), std::move(speech.features.texts)};
}

FrameJob CorpusBuilder::decoding_job(size_t index, MediaInfo media, SpeechRecord speech) {
  const auto survey = std::make_shared<ShotSurvey>(labeller_.cut_options(), frames_.rate());
  auto store = [this, index, survey, media, speech = std::move(speech)](const AnalyzedFile& file) {
    const std::string& key = outcomes_[index].key;
    const std::string frames_key = frames_.key_of(media);
    if (!file.damage.empty()) spdlog::warn(describe_damage(media.path, file.damage));
    const SurveyedShots shots = survey->finish(media.duration, file.damage);
    VideoRecord record{.source = media.path,
                       .frames_entry = frame_shelf_.path_of(frames_key).lexically_relative(bench_.store.root()),
                       .speech = speech};
    labeller_.label(media, shots, file.features, frames_.rate(), record);
    frame_shelf_.save(frames_key, file.to_tensors());
    writer_.add(key, record, shots.thumbnails);
    outcomes_[index].decoded = true;
  };
  return {.media = std::move(media),
          .on_finished = std::move(store),
          .on_frame = [survey](const AVFrame& frame, Time time) { survey->see_frame(frame, time); },
          .on_sample = [survey](const SampledFrame& sample) { survey->see_sample(sample); },
          .on_error = [this, index](const Error& error) { leave_out(index, error); }};
}

void CorpusBuilder::leave_out(size_t index, const Error& error) {
  spdlog::warn("left out {}", error.what());
  outcomes_[index].failure = error.what();
}

}  // namespace sav
