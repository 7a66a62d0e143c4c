#include "cues/rhythm_cues.h"

#include <algorithm>

#include <ATen/ATen.h>

#include "core/intervals.h"
#include "cues/shoot_cues.h"
#include "nn/values.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

/// Nine in ten pauses after a sentence are shorter, in edited videos.
constexpr Time kPause = 760ms;
/// Those at which the action changes are at least this far apart.
constexpr Time kActionGap = 1500ms;

/// Where the rolling cameras together change more than they usually do, and more than at the moments around.
std::vector<Time> action_changes(const AnalyzedShoot& analyzed) {
  const ShootCues cues(analyzed);
  std::vector<TimeSpan> footage;
  for (const Camera& camera : analyzed.shoot.cameras) {
    for (const Clip& clip : camera.clips) footage.push_back(clip.span());
  }
  const int64_t reach = analyzed.rate.nearest_frame(kActionGap) - 1;
  std::vector<Time> times;
  for (const TimeSpan span : union_of(std::move(footage))) {
    const FrameSpan samples = analyzed.rate.nearest_frames(span);
    std::vector<float> change(samples.length());
    for (int64_t i = 0; i < samples.length(); ++i) {
      const Time time = analyzed.rate.time_of(samples.begin + i);
      for (int camera = 0; camera < std::ssize(cues.usual()); ++camera) {
        const float now = cues.at(camera, time).action_change, usual = cues.usual()[camera].action_change;
        if (cues.rolling(camera, time)) change[i] += (now - usual) / (now + usual + 1e-4F);
      }
    }
    for (int64_t i = 0; i < samples.length(); ++i) {
      const auto peak =
          std::max_element(change.begin() + std::max<int64_t>(i - reach, 0),
                           change.begin() + std::min(i + std::max<int64_t>(reach, 0) + 1, samples.length()));
      if (change[i] > 0 && peak == change.begin() + i) times.push_back(analyzed.rate.time_of(samples.begin + i));
    }
  }
  return times;
}

void add_edges(const std::vector<TimeSpan>& speech, std::vector<TimeSpan>& beats) {
  for (size_t i = 0; i < speech.size(); ++i) {
    const Time before = i > 0 ? speech[i - 1].end : Time::min(),
               after = i + 1 < speech.size() ? speech[i + 1].begin : Time::max();
    beats.push_back({std::clamp(before, speech[i].begin - kPause, speech[i].begin), speech[i].begin});
    beats.push_back({speech[i].end, std::clamp(after, speech[i].end, speech[i].end + kPause)});
  }
}

}  // namespace

std::vector<TimeSpan> find_beats(const AnalyzedShoot& analyzed, const std::vector<TimeSpan>& sentences) {
  std::vector<TimeSpan> turns, beats;
  for (const Showing& turn : analyzed.cast.turns) turns.push_back(turn.span);
  add_edges(sentences, beats);
  add_edges(turns, beats);
  for (const Time time : action_changes(analyzed)) {
    if (!span_at(sentences, time)) beats.push_back({time, time});
  }
  return beats;
}

std::vector<std::vector<double>> camera_likeness(const AnalyzedShoot& analyzed) {
  std::vector<at::Tensor> means;
  for (const std::vector<FrameFeatures>& clips : analyzed.frames) {
    at::Tensor sum = at::zeros({clips.front().picture.size(1)});
    for (const FrameFeatures& clip : clips) sum += clip.picture.sum(0, /*keepdim=*/false, at::kFloat);
    means.push_back(unit_rows(sum));
  }
  const std::vector<Camera>& cameras = analyzed.shoot.cameras;
  const auto is_speaker = [&](size_t camera) { return std::ranges::count(analyzed.cast.speakers, camera) > 0; };
  std::vector likeness(cameras.size(), std::vector<double>(cameras.size()));
  for (size_t a = 0; a < cameras.size(); ++a) {
    for (size_t b = 0; b < cameras.size(); ++b) {
      // Two people in one room look alike to the encoder, and not to a viewer.
      if (cameras[a].view != cameras[b].view || is_speaker(a) || is_speaker(b)) continue;
      likeness[a][b] = analyzed.weights.alike(means[a].dot(means[b]).item<float>());
    }
  }
  return likeness;
}

}  // namespace sav
