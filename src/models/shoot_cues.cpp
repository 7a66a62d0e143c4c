#include "models/shoot_cues.h"

#include <algorithm>

#include <ATen/ATen.h>

#include "corpus/scene.h"
#include "models/heads.h"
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

FrameCues medians(const std::vector<std::vector<FrameCues>>& clips) {
  FrameCues usual;
  for (const auto field : {&FrameCues::view_logit, &FrameCues::subject, &FrameCues::scene_change,
                           &FrameCues::brightness, &FrameCues::sharpness, &FrameCues::motion, &FrameCues::activity}) {
    std::vector<float> values;
    for (const std::vector<FrameCues>& clip : clips) {
      for (const FrameCues& cues : clip) values.push_back(cues.*field);
    }
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    usual.*field = *middle;
  }
  return usual;
}

std::vector<FrameCues> read_cues(const FrameFeatures& frames, FrameRate rate, const ViewClassifier& classifier) {
  const int64_t half_second = half_second_at(rate);
  const at::Tensor inputs = ViewClassifier::inputs(frames);
  std::vector<FrameCues> cues(frames.size());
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

std::vector<std::vector<std::vector<FrameCues>>> read_cues(const Scene& scene, const ViewClassifier& classifier) {
  std::vector<std::vector<std::vector<FrameCues>>> cues(scene.frames.size());
  for (size_t camera = 0; camera < cues.size(); ++camera) {
    for (const FrameFeatures& clip : scene.frames[camera])
      cues[camera].push_back(read_cues(clip, scene.rate, classifier));
  }
  return cues;
}

}  // namespace

at::Tensor scene_change(const at::Tensor& unit_features, FrameRate rate) {
  const int64_t lag = half_second_at(rate);
  const int64_t pairs = unit_features.size(0) - lag;
  if (pairs < 1) return at::zeros({unit_features.size(0)});
  const at::Tensor change = 1 - (unit_features.narrow(0, 0, pairs) * unit_features.narrow(0, lag, pairs)).sum(1);
  const at::Tensor all = at::cat({change, change[-1].expand({lag})});
  // An editor cuts away before a swing and back once it has settled, so a lull between two swings is no use.
  return at::max_pool1d(all.view({1, -1}), 2 * lag + 1, /*stride=*/1, lag)[0];
}

ShootCues::ShootCues(const Scene& scene, const ViewClassifier& classifier)
    : ShootCues(scene.shoot, scene.rate, read_cues(scene, classifier)) {}

ShootCues::ShootCues(const Shoot& shoot, FrameRate rate, std::vector<std::vector<std::vector<FrameCues>>> cues)
    : shoot_(shoot), rate_(rate), cues_(std::move(cues)) {
  for (const auto& clips : cues_) usual_.push_back(medians(clips));
}

size_t ShootCues::clip_at(int camera, Time time) const {
  const std::vector<Clip>& clips = shoot_.cameras[camera].clips;
  const auto next = std::ranges::upper_bound(clips, time, {}, [](const Clip& clip) { return clip.span().begin; });
  return std::max<ptrdiff_t>(next - clips.begin() - 1, 0);
}

bool ShootCues::rolling(int camera, Time time) const {
  return shoot_.cameras[camera].clips[clip_at(camera, time)].span().contains(time);
}

const FrameCues& ShootCues::at(int camera, Time time) const {
  const size_t clip = clip_at(camera, time);
  const std::vector<FrameCues>& samples = cues_[camera][clip];
  // A time just short of a sample, as frame boundaries often are, counts as that sample.
  const Time file_time = shoot_.cameras[camera].clips[clip].to_file(time) - rate_.time_of(1) / 4;
  return samples[std::clamp<int64_t>(rate_.nearest_frame(file_time), 0, std::ssize(samples) - 1)];
}

}  // namespace sav
