#include "media/shots/shot_detector.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include <opencv2/core.hpp>

#include "media/picture/jpeg.h"
#include "media/shots/blend_finder.h"
#include "media/shots/content_change.h"
#include "media/shots/flatness.h"

namespace sav {

FrameSpan samples_within(TimeSpan span, FrameRate rate) {
  const auto before = [&](Time time) {
    return time > kFrameTolerance ? sample_count(time - kFrameTolerance, rate) : 0;
  };
  return {before(span.begin), before(span.end)};
}

ShotDetector::ShotDetector(const CutOptions& options, FrameRate rate)
    : options_(options),
      rate_(rate),
      change_(std::make_unique<ContentChange>(options.method != CutMethod::kGradual)),
      finder_(options) {
  if (options.method == CutMethod::kGradual) blends_ = std::make_unique<BlendFinder>();
}

ShotDetector::~ShotDetector() = default;

void ShotDetector::add_frame(const AVFrame& frame, Time time) {
  // IPP asks for the CPU's maker on each call, which in a virtual machine costs a fifth of the decoding. The switch is
  // per thread.
  cv::ipp::setUseIPP(false);
  const double score = change_->score(frame);
  finder_.add(time, score);
  const bool ends_blend = blends_ && blends_->add(change_->reduced(), time);
  if (score >= options_.threshold || ends_blend) samples_since_candidate_ = 0;
}

void ShotDetector::add_sample(const SampledFrame& sample) {
  flatness_.push_back(flatness(sample.image));
  // A shot's middle is unknown until it ends. Keeping samples 1, 2, 4, 8... leaves one near it, and few in a long shot.
  if (std::has_single_bit(++samples_since_candidate_)) thumbnails_[sample.index] = to_jpeg(sample.image);
}

DetectedShots ShotDetector::finish(Time duration, const std::vector<TimeSpan>& damage) const {
  DetectedShots shots{.spans = {{Time{}, duration}}, .flatness = flatness_};
  std::vector<Time> cuts = blends_ ? blends_->added_to(finder_.cuts(), options_.min_shot) : finder_.cuts();
  for (const TimeSpan span : damage) {
    if (span.length() < rate_.time_of(1)) continue;
    const FrameSpan samples = samples_within(span, rate_).overlap({0, std::ssize(flatness_)});
    for (int64_t i = samples.begin; i < samples.end; ++i) shots.flatness[i] = 1;
    cuts.insert(cuts.end(), {span.begin, span.end});
  }
  std::ranges::sort(cuts);
  for (const Time cut : cuts) {
    if (cut <= shots.spans.back().begin || cut >= duration) continue;
    shots.spans.back().end = cut;
    shots.spans.push_back({cut, duration});
  }
  for (const TimeSpan shot : shots.spans) shots.thumbnails.push_back(thumbnail_of(shot));
  return shots;
}

std::string ShotDetector::thumbnail_of(TimeSpan shot) const {
  const FrameSpan samples = samples_within(shot, rate_);
  const auto last = thumbnails_.lower_bound(samples.end);
  const auto nearest = std::ranges::min_element(
      thumbnails_.lower_bound(samples.begin), last, {},
      [&](const auto& kept) { return std::abs(2 * kept.first - samples.begin - samples.end); });
  return nearest == last ? std::string() : nearest->second;
}

}  // namespace sav
