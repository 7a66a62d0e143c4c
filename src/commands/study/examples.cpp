#include "commands/study/examples.h"

#include <algorithm>
#include <set>

#include "analysis/pixels.h"
#include "media/picture/jpeg.h"
#include "scoring/predictions.h"

namespace sav {
namespace {

constexpr size_t kExamplesOfAKind = 2;
constexpr int kPastFrames = 4;
constexpr int kFramePixels = 144;

struct Sample {
  size_t labelled = 0;
  Moment moment;
  SwitchPrediction scored;
};

ExampleFrame frame_of(const Shoot& shoot, CameraTime frame, std::string caption) {
  ExampleFrame result{.caption = std::move(caption)};
  read_frames(shoot, {&frame, 1}, kFramePixels,
              [&](const Image& image) { result.image_url = jpeg_data_url(to_jpeg(image)); });
  return result;
}

Example illustrate(const LabelledShoot& labelled, const Sample& sample, const SampleOptions& options) {
  const Shoot& shoot = labelled.analyzed.shoot;
  const NarrationFeatures& narration = labelled.analyzed.narration;
  const Moment& moment = sample.moment;
  Example example{.source = labelled.name,
                  .time = moment.time,
                  .truth = moment.target,
                  .is_switch = moment.is_switch(),
                  .p_ego = sample.scored.prediction.p_ego};
  const std::vector<Showing> history = labelled.query(moment, options.frames_span).history;
  for (int i = kPastFrames; i > 0; --i) {
    const Time before = options.frames_span * (2 * i - 1) / (2 * kPastFrames), time = moment.time - before;
    const auto shot = std::ranges::find_if(history, [&](const Showing& past) { return past.span.contains(time); });
    if (shot == history.end() || time < Time{}) continue;
    example.past.push_back(
        frame_of(shoot, {shot->camera, time},
                 fmt::format("{:g} s before: {}", to_seconds(before), to_string(shoot.cameras[shot->camera].view))));
  }
  const Time middle = moment.time + options.ahead / 2;
  if (moment.ego_camera < 0) {
    example.ahead = {frame_of(shoot, {0, middle}, "what came (unseen)")};
  } else {
    example.ahead = {frame_of(shoot, {moment.ego_camera, middle}, "ego candidate"),
                     frame_of(shoot, {moment.exo_camera, middle}, "exo candidate")};
  }
  if (const auto last = narration.last_ended({moment.time - options.narration_span, moment.time}))
    example.past_words = narration.texts.at(*last);
  if (const auto next = narration.overlapping_most({moment.time, moment.time + options.ahead}))
    example.next_words = narration.texts.at(*next);
  return example;
}

}  // namespace

std::vector<Example> find_examples(const ShootSet& shoots, std::span<const SwitchPrediction> predictions,
                                   const SampleOptions& sample) {
  std::vector<Sample> samples;
  for (size_t i = 0; i < shoots.keys.size(); ++i) {
    for (const Moment& moment : test_moments(*shoots.load(shoots.keys[i])))
      samples.push_back({i, moment, predictions[samples.size()]});
  }
  std::ranges::stable_sort(samples, std::greater(),
                           [](const Sample& one) { return std::abs(one.scored.prediction.p_ego - 0.5); });
  std::vector<Example> examples;
  for (const bool right : {true, false}) {
    for (const bool is_switch : {false, true}) {
      std::set<size_t> shown;
      for (const Sample& one : samples) {
        if ((one.scored.prediction.predicted() == one.moment.target) != right || one.moment.is_switch() != is_switch)
          continue;
        if (shown.size() == kExamplesOfAKind || !shown.insert(one.labelled).second) continue;
        examples.push_back(illustrate(*shoots.load(shoots.keys[one.labelled]), one, sample));
      }
    }
  }
  return examples;
}

}  // namespace sav
