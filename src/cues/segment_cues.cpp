#include "cues/segment_cues.h"

#include <ATen/ATen.h>

#include "cues/camera_rating.h"
#include "cues/picture_cues.h"
#include "models/starter_parts.h"
#include "nn/values.h"

namespace sav {
namespace {

constexpr int64_t kRememberedSegments = 15;
// Changes below these are noise, however still the rest of the video is.
constexpr double kLeastActivity = 0.01, kLeastNovelty = 0.005;

/// A row for each segment: what `reduce` makes of its samples' rows.
at::Tensor by_segment(const at::Tensor& rows, FrameRate rate, Segments segments,
                      const std::function<at::Tensor(const at::Tensor&)>& reduce) {
  std::vector<at::Tensor> reduced(segments.count());
  for (int64_t i = 0; i < segments.count(); ++i) {
    const FrameSpan samples = rate.nearest_frames(segments.span(i));
    const int64_t first = std::min(samples.begin, rows.size(0) - 1);
    reduced[i] = reduce(rows.slice(0, first, std::max(samples.end, first + 1)).to(at::kFloat));
  }
  return at::stack(reduced);
}

at::Tensor mean_row(const at::Tensor& rows) { return rows.mean(0); }

/// How far each segment's look is from the most similar of those just before it, so that a repeated action fades.
at::Tensor novelty_of(const at::Tensor& pictures) {
  const at::Tensor looks = unit_rows(pictures);
  const int64_t count = looks.size(0);
  at::Tensor likeness = at::full({count}, -1.0F);
  for (int64_t lag = 1; lag <= std::min(kRememberedSegments, count - 1); ++lag) {
    likeness.slice(0, lag).clamp_min_((looks.slice(0, lag) * looks.slice(0, 0, -lag)).sum(1));
  }
  at::Tensor novelty = (1 - likeness).clamp_min(0);
  novelty[0] = count > 1 ? novelty.slice(0, 1).median() : at::zeros({});
  return novelty;
}

at::Tensor quality_of(const FrameFeatures& frames, FrameRate rate) {
  const std::vector<float> brightness = to_values(frames.brightness), sharpness = to_values(frames.sharpness);
  const std::vector<float> change = to_values(scene_change(ViewClassifier::inputs(frames), rate));
  const CueWeights weights = cue_weights_for(shipped_starter());
  std::vector<float> quality(change.size());
  for (size_t i = 0; i < quality.size(); ++i) {
    quality[i] =
        picture_quality({.scene_change = change[i], .brightness = brightness[i], .sharpness = sharpness[i]}, weights);
  }
  return at::tensor(quality);
}

/// 0-1, and a half for the video's median.
std::vector<double> beside_usual(const at::Tensor& values, double least) {
  return to_values<double>(values / (values + values.median().clamp_min(least)));
}

}  // namespace

at::Tensor segment_features(const FrameFeatures& frames, FrameRate rate, Segments segments) {
  const at::Tensor features = by_segment(frames.picture, rate, segments, [](const at::Tensor& rows) {
    return at::cat({rows.mean(0), rows.chunk(2, 1)[1].std(0, /*unbiased=*/false)});
  });
  // Otherwise pseudo-triplets sort whole videos into the two classes by their scenery.
  return (features - features.mean(0)).to(at::kHalf);
}

std::vector<double> training_free_scores(const FrameFeatures& frames, FrameRate rate, Segments segments,
                                         const std::vector<TimeSpan>& speech, const InterestWeights& weights) {
  const std::vector<double> activity =
      beside_usual(by_segment(frames.activity, rate, segments, mean_row), kLeastActivity);
  const std::vector<double> novelty =
      beside_usual(novelty_of(by_segment(frames.picture, rate, segments, mean_row)), kLeastNovelty);

  // By the worst sample, since a picture that goes dark or swings is also new and full of change.
  const std::vector<double> quality = to_values<double>(
      by_segment(quality_of(frames, rate), rate, segments, [](const at::Tensor& rows) { return rows.min(); }));

  std::vector<double> spoken(segments.count());
  for (const TimeSpan span : speech) {
    for (int64_t i = segments.at(span.begin); i <= segments.at(span.end); ++i) {
      const TimeSpan segment = segments.span(i), heard = segment.overlap(span);
      if (!heard.empty()) spoken[i] += to_seconds(heard.length()) / to_seconds(segment.length());
    }
  }
  const double total = std::max(weights.activity + weights.novelty + weights.speech, 1e-9);
  std::vector<double> scores(segments.count());
  for (size_t i = 0; i < scores.size(); ++i) {
    scores[i] = quality[i] *
                (weights.activity * activity[i] + weights.novelty * novelty[i] + weights.speech * spoken[i]) / total;
  }
  return scores;
}

}  // namespace sav
