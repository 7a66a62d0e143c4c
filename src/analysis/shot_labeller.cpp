#include "analysis/shot_labeller.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "analysis/pixels.h"
#include "core/hash.h"
#include "core/interrupt.h"
#include "nn/values.h"

namespace sav {
namespace {

/// The values of the samples that show `span`. A span that none shows takes the one before, and so makes no switch.
std::span<const float> values_within(const std::vector<float>& values, TimeSpan span, FrameRate rate) {
  const FrameSpan samples = samples_within(span, rate);
  const int64_t end = std::clamp<int64_t>(samples.end, 1, std::ssize(values));
  return {values.begin() + std::min(samples.begin, end - 1), values.begin() + end};
}

float mean(std::span<const float> values) {
  return static_cast<float>(std::reduce(values.begin(), values.end(), 0.0) / static_cast<double>(values.size()));
}

/// The head is linear, and was fitted to the mean feature of a clip.
std::vector<float> classify_features(const std::vector<float>& logits, FrameRate rate,
                                     const std::vector<TimeSpan>& clips) {
  std::vector<float> p_ego(clips.size());
  std::ranges::transform(clips, p_ego.begin(),
                         [&](TimeSpan clip) { return 1 / (1 + std::exp(-mean(values_within(logits, clip, rate)))); });
  return p_ego;
}

}  // namespace

ShotLabeller::ShotLabeller(const ShotOptions& options, const StoredModel& model, int video_pixels,
                           const Compute& compute)
    : options_(options), video_pixels_(video_pixels) {
  if (VideoClassifier::holds(model.weights())) {
    // It runs on the decoders' threads, which may not share Metal's queue with the frame encoder.
    video_.emplace(model.weights(), compute.device.is_mps() ? Compute{} : compute);
  } else {
    linear_ = ViewClassifier::load(model.weights());
  }
}

std::string ShotLabeller::classifier_hash() const {
  const LinearHead head = linear_ ? linear_->head : video_->head();
  return hash_bytes(nlohmann::json(to_values(at::cat({head.weight, head.bias}))).dump());
}

std::vector<float> ShotLabeller::classify_pixels(const MediaInfo& media, const std::vector<TimeSpan>& clips) const {
  constexpr size_t kClipsAtOnce = 4;
  VideoReader reader(media, {.threads = 1});
  std::vector<float> p_ego;
  std::vector<at::Tensor> batch;
  for (const TimeSpan& clip : clips) {
    throw_if_interrupted();
    batch.push_back(read_frame_stack(reader, *media.video, clip, {SlowR50::kFrames, video_pixels_}));
    if (batch.size() < kClipsAtOnce && &clip != &clips.back()) continue;
    std::ranges::copy(video_->p_ego(at::stack(std::exchange(batch, {}))), std::back_inserter(p_ego));
  }
  return p_ego;
}

void ShotLabeller::label(const MediaInfo& media, const DetectedShots& shots, const FrameFeatures& frames,
                         FrameRate rate, VideoRecord& record) const {
  std::vector<TimeSpan> clips;
  for (const TimeSpan shot : shots.spans) std::ranges::copy(clips_of(shot), std::back_inserter(clips));
  const std::vector<float> p_ego =
      linear_ ? classify_features(to_values(linear_->logits(frames)), rate, clips) : classify_pixels(media, clips);
  const auto is_card = [&](TimeSpan span) {
    const std::span<const float> flatness = values_within(shots.flatness, span, rate);
    return 2 * std::ranges::count_if(flatness, [&](float share) { return share > options_.card_flatness; }) >
           std::ssize(flatness);
  };
  for (const TimeSpan shot : shots.spans) {
    std::vector<float> of_pictures, of_cards;
    for (const TimeSpan clip : clips_of(shot)) {
      record.clips.push_back({clip, p_ego[record.clips.size()], is_card(clip)});
      (record.clips.back().card ? of_cards : of_pictures).push_back(record.clips.back().p_ego);
    }
    // Black at the end of a fade says nothing about the view.
    record.shots.push_back({shot, mean(of_pictures.empty() ? of_cards : of_pictures), is_card(shot)});
  }
}

std::vector<TimeSpan> ShotLabeller::clips_of(TimeSpan shot) const {
  std::vector<TimeSpan> clips{shot};
  // A remainder of under half a clip joins the last clip.
  while (clips.back().length() >= options_.clip_length * 3 / 2) {
    const Time next = clips.back().end = clips.back().begin + options_.clip_length;
    clips.push_back({next, shot.end});
  }
  return clips;
}

}  // namespace sav
