#include "cues/picture_cues.h"

#include <algorithm>

#include <ATen/ATen.h>

#include "nn/values.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

int64_t half_second_at(FrameRate rate) { return std::max<int64_t>(1, rate.nearest_frame(500ms)); }

/// The mean over `reach` samples to each side.
at::Tensor smoothed(const at::Tensor& values, int64_t reach) {
  return at::avg_pool1d(values.view({1, -1}), 2 * reach + 1, /*stride=*/1, reach, /*ceil_mode=*/false,
                        /*count_include_pad=*/false)[0];
}

/// Rows `steps` later; the last row stands in for those past the end.
at::Tensor later(const at::Tensor& rows, int64_t steps) {
  return rows.index_select(0, (at::arange(rows.size(0)) + steps).clamp_max(rows.size(0) - 1));
}

}  // namespace

ClipCues picture_cues(const FrameFeatures& frames, FrameRate rate, const ViewClassifier& classifier) {
  const int64_t half_second = half_second_at(rate);
  const at::Tensor inputs = ViewClassifier::inputs(frames);
  ClipCues cues(frames.size());
  const auto fill = [&](float FrameCues::* field, const at::Tensor& column) {
    const std::vector<float> values = to_values(column);
    for (size_t i = 0; i < cues.size(); ++i) cues[i].*field = values[i];
  };
  fill(&FrameCues::view_logit, smoothed(classifier.head.logits(inputs), half_second));
  fill(&FrameCues::scene_change, scene_change(inputs, rate));
  fill(&FrameCues::brightness, frames.brightness);
  fill(&FrameCues::sharpness, frames.sharpness);
  // A stored change looks back from its frame, and a cue looks ahead.
  fill(&FrameCues::subject, smoothed(later(classifier.subject_likeness(frames), 1), 2 * half_second));
  fill(&FrameCues::motion, later(frames.motion, 1));
  fill(&FrameCues::activity, smoothed(later(frames.activity, 1), 2 * half_second));
  return cues;
}

FrameCues usual_cues(const std::vector<ClipCues>& clips) {
  FrameCues usual;
  for (const auto field : {&FrameCues::view_logit, &FrameCues::subject, &FrameCues::scene_change,
                           &FrameCues::brightness, &FrameCues::sharpness, &FrameCues::motion, &FrameCues::activity}) {
    std::vector<float> values;
    for (const ClipCues& clip : clips) {
      for (const FrameCues& cues : clip) values.push_back(cues.*field);
    }
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    usual.*field = *middle;
  }
  return usual;
}

at::Tensor scene_change(const at::Tensor& unit_features, FrameRate rate) {
  const int64_t lag = half_second_at(rate);
  const int64_t pairs = unit_features.size(0) - lag;
  if (pairs < 1) return at::zeros({unit_features.size(0)});
  const at::Tensor change = 1 - (unit_features.narrow(0, 0, pairs) * unit_features.narrow(0, lag, pairs)).sum(1);
  const at::Tensor all = at::cat({change, change[-1].expand({lag})});
  // An editor cuts away before a swing and back once it has settled, so a lull between two swings is no use.
  return at::max_pool1d(all.view({1, -1}), 2 * lag + 1, /*stride=*/1, lag)[0];
}

}  // namespace sav
