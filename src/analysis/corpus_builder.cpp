#include "analysis/corpus_builder.h"

#include <algorithm>
#include <numeric>

#include "analysis/narration_file.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/progress.h"
#include "core/text.h"
#include "media/decode/damaged_spans.h"
#include "timeline/events.h"

namespace sav {
namespace {

/// Enough to keep every decoder busy, and few enough that a huge folder gives results early and in little memory.
constexpr size_t kVideosPerPass = 256;

std::optional<TextAnalyzer> text_analyzer_for(const AnalysisContext& context, const std::vector<EditedVideo>& videos,
                                              Transcriber& transcriber) {
  std::optional<TextAnalyzer> text;
  const auto fetch = [&] {
    if (!text) text.emplace(context);
  };
  if (std::ranges::any_of(videos, [](const EditedVideo& video) { return !video.narration.empty(); })) fetch();
  for (const EditedVideo& video : videos) {
    if (!transcriber.is_wanted() || transcriber.is_prepared()) break;
    if (!video.narration.empty()) continue;
    std::optional<Soundtrack> sound;
    try {
      sound = soundtrack_of_video(probe_edited_video(video.path).media, context.cache);
    } catch (const Error& error) {
      spdlog::debug(error.what());  // It is reported in its turn.
    }
    if (sound) transcriber.prepare(*sound, fetch);
  }
  return text;
}

}  // namespace

ProbedFile probe_edited_video(const fs::path& path) {
  ProbedFile file = probe_file(path);
  const MediaInfo& media = file.media;
  if (!media.video) fail_in(path, "has sound but no picture; name edited videos");
  if (whole_frames(media, media.video->rate) < 2) fail_in(path, "is a still picture; name edited videos");
  return file;
}

CorpusBuilder::CorpusBuilder(AnalysisContext context, const StoredModel& classifier, ShotLabeller labeller,
                             const nlohmann::json& settings, const std::vector<EditedVideo>& videos,
                             NarrationSource narration)
    : context_(std::move(context)),
      videos_(videos),
      narration_(std::move(narration)),
      labeller_(std::move(labeller)),
      frames_(context_),
      frame_folder_(frames_.folder()),
      text_(text_analyzer_for(context_, videos, narration_.transcriber)),
      writer_(context_.cache, manifest(classifier, settings)),
      outcomes_(videos.size()) {}

CorpusManifest CorpusBuilder::manifest(const StoredModel& classifier, const nlohmann::json& settings) const {
  if (!VideoClassifier::holds(classifier.weights())) classifier.require_encoder("frames", frames_.identity());
  CorpusInfo info{{{"frames", frames_.identity()}},
                  {{"frames", settings.at("frames")}, {"text", settings.at("text")}},
                  frames_.rate()};
  if (text_) info.encoders["text"] = text_->identity();
  return {std::move(info), settings.at("shots"), labeller_.classifier_hash(), narration_.transcriber.stored_options()};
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
    // A duplicate video gets the outcome of its first copy.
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
  NarrationRecord sentences = analyze_narration(index, *media, record ? record->narration : NarrationRecord());
  if (!record) return decoding_job(index, std::move(*media), std::move(sentences));
  if (video.narration.empty() && sentences.spans.empty() && !record->narration.spans.empty()) {
    spdlog::warn("{} has no narration file and is not transcribed, so the corpus drops the narration that it had",
                 video.path);
  }
  writer_.update(key, std::move(*record), media->path, sentences);
  return std::nullopt;
}

/// Gives the video its key, or else its failure.
std::optional<MediaInfo> CorpusBuilder::identify(size_t index) {
  const fs::path path = videos_[index].path;
  try {
    ProbedFile file = probe_edited_video(path);
    if (!file.damage.empty()) spdlog::warn("{} {}, and is used up to there", path.string(), file.damage);
    outcomes_[index].key = context_.cache.key_of(path);
    return std::move(file.media);
  } catch (const Error& error) {
    leave_out(index, error);
    return std::nullopt;
  }
}

/// Keeps `earlier` if the narration cannot be read.
NarrationRecord CorpusBuilder::analyze_narration(size_t index, const MediaInfo& media, const NarrationRecord& earlier) {
  const EditedVideo& video = videos_[index];
  Transcriber& transcriber = narration_.transcriber;
  if (!text_ || (video.narration.empty() && !transcriber.is_prepared())) return {};
  Narration narration;
  try {
    narration = video.narration.empty() ? transcriber.transcribe(soundtrack_of_video(media, context_.cache), Time{})
                                        : narration_.read_file(index);
  } catch (const Error& error) {
    spdlog::warn("{}. Until then {} {}", error.what(), video.path,
                 earlier.spans.empty() ? "has no narration" : "keeps the narration that it had");
    return earlier;
  }
  if (narration.empty()) return {};
  AnalyzedNarration sentences = text_->analyze(narration);
  return {std::move(sentences.features.spans), std::move(sentences.features.first_rows),
          sentences.entry.lexically_relative(context_.cache.root()), std::move(sentences.features.texts)};
}

FrameJob CorpusBuilder::decoding_job(size_t index, MediaInfo media, NarrationRecord sentences) {
  const auto detector = std::make_shared<ShotDetector>(labeller_.cut_options(), frames_.rate());
  auto store = [this, index, detector, media, sentences = std::move(sentences)](const FrameFeatures& file) {
    const std::string& key = outcomes_[index].key;
    const std::string frames_key = frames_.key_of(media);
    if (!file.damage.empty()) spdlog::warn(describe_damage(media.path, file.damage));
    const DetectedShots shots = detector->finish(media.duration, file.damage);
    VideoRecord record{.source = media.path,
                       .frames_entry = frame_folder_.path_of(frames_key).lexically_relative(context_.cache.root()),
                       .narration = sentences};
    labeller_.label(media, shots, file, frames_.rate(), record);
    frame_folder_.save(frames_key, to_arrays(file.to_tensors()));
    writer_.add(key, record, shots.thumbnails);
    outcomes_[index].decoded = true;
  };
  return {.media = std::move(media),
          .on_finished = std::move(store),
          .on_frame = [detector](const AVFrame& frame, Time time) { detector->add_frame(frame, time); },
          .on_sample = [detector](const SampledFrame& sample) { detector->add_sample(sample); },
          .on_error = [this, index](const Error& error) { leave_out(index, error); }};
}

void CorpusBuilder::leave_out(size_t index, const Error& error) {
  spdlog::warn("left out {}", error.what());
  outcomes_[index].failure = error.what();
}

}  // namespace sav
