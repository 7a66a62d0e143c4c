#include "commands/select/shot_chooser.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/whole_frames.h"
#include "cues/rhythm_cues.h"
#include "director/decided_shots.h"
#include "models/heads.h"
#include "narration/sentences.h"
#include "timeline/camera_names.h"
#include "timeline/shot_clock.h"

namespace sav {

namespace {

/// By angle and angle. A crop is a little like the picture that it comes from.
std::vector<std::vector<double>> angle_likeness(const std::vector<Angle>& angles,
                                                const std::vector<std::vector<double>>& cameras) {
  constexpr double kOfOwnCrop = 0.1;
  std::vector<std::vector<double>> likeness;
  for (const Angle a : angles) {
    std::vector<double>& row = likeness.emplace_back();
    for (const Angle b : angles) row.push_back(a.camera == b.camera ? kOfOwnCrop : cameras[a.camera][b.camera]);
  }
  return likeness;
}

/// The few frames of a shot that would be left before or after a pin or a ban that takes the rest.
FrameSet flashes_beside_rules(std::span<const Shot> decided, const Shoot& shoot, const EditRequest& request) {
  std::vector<FrameSpan> flashes;
  for (const bool is_pin : {true, false}) {
    for (const CameraRange& rule : is_pin ? request.rules.pins : request.rules.bans) {
      const FrameSpan taken = request.rate.nearest_frames(rule.span);
      for (const Shot* shot : {shot_at(decided, taken.begin), shot_at(decided, taken.end - 1)}) {
        if (shot == nullptr ||
            is_pin == (shot->camera == find_camera(shoot, rule.camera, is_pin ? "`pins`" : "`bans`")))
          continue;
        for (const FrameSpan rest : without(FrameSet{shot->shoot}, {taken})) {
          if (rest.length() < request.rate.nearest_frame(kFlash)) flashes.push_back(rest);
        }
      }
    }
  }
  return union_of(std::move(flashes));
}

/// For one of the forward passes of an edit that has `length` frames.
EditRequest request_for(std::span<const Shot> pass, int64_t length, FrameRate rate, const Rules& rules) {
  EditRequest request{rate, shown_frames({pass.begin(), pass.end()}), rules};
  request.rules.wide_opening = std::max(rules.wide_opening - rate.time_of(pass.front().finished.begin), Time{});
  request.rules.wide_ending = std::max(rules.wide_ending - rate.time_of(length - pass.back().finished.end), Time{});
  for (const Shot& shot : pass) {
    request.beats.push_back({rate.time_of(shot.shoot.begin), rate.time_of(shot.shoot.begin)});
    request.cuts.push_back(shot.shoot.begin);
    if (shot.speed != 1) request.retimings.push_back({shot.shoot, shot.speed});
  }
  return request;
}

/// Turns the director's angles into cameras and crops. The shots of `decided` stand where the two agree.
void add_framed(const std::vector<Shot>& angles, std::span<const Shot> decided, const Framer& framer, FrameRate rate,
                Time min_shot, std::vector<Shot>& shots) {
  for (Shot directed : angles) {
    const Angle angle = framer.angles()[directed.camera];
    directed.camera = angle.camera;
    const auto least = static_cast<int64_t>(frames_at_least(min_shot, rate) * directed.speed);
    for (Shot& shot : merge_decided(directed, decided, least)) {
      if (angle.subject != Angle::Subject::kWhole)
        shot = {shot.camera, shot.shoot, {}, shot.confidence, directed.reason, {}, shot.speed};
      std::ranges::move(framer.frame(shot, angle.subject, min_shot), std::back_inserter(shots));
    }
  }
}

}  // namespace

ShotChooser::ShotChooser(const StoredModel& model, const RunContext& context)
    : scorers_(ScorerFactory::for_editing(model, context.settings.scorer(context.compute))),
      options_(model.is_switch_model() && context.settings.teach.alone ? context.settings.style_search
                                                                       : context.settings.director) {
  ViewClassifier::load(model.weights());  // Refuses a model that has none, and so cannot rate cameras.
  if (model.is_switch_model()) style_ = model.style();
}

std::vector<Shot> ShotChooser::choose(const AnalyzedShoot& analyzed, const Narration& narration, const Framer& framer,
                                      const EditRequest& request) const {
  std::vector<Shot> shots;
  add_framed(direct_pass(analyzed, narration, framer, request, {}, 1), {}, framer, request.rate, request.rules.min_shot,
             shots);
  lay_out(shots);
  return shots;
}

std::vector<Shot> ShotChooser::revise(const AnalyzedShoot& analyzed, const Narration& narration, const Framer& framer,
                                      FrameRate rate, const Rules& rules, const std::vector<Shot>& decided) const {
  std::vector<Shot> shots;
  for (const std::span<const Shot> pass : forward_passes(decided)) {
    const EditRequest request = request_for(pass, decided.back().finished.end, rate, rules);
    add_framed(direct_pass(analyzed, narration, framer, request, pass, {}), pass, framer, rate, rules.min_shot, shots);
  }
  lay_out(shots);
  return shots;
}

std::vector<Shot> ShotChooser::fill_in(const AnalyzedShoot& analyzed, const Narration& narration, const Framer& framer,
                                       FrameRate rate, Rules rules, const std::vector<Shot>& shots, double pace) const {
  rules.min_shot = std::min(std::chrono::round<Time>(rules.min_shot / pace),
                            std::max(rules.min_shot, rules.max_shot.value_or(kMaxTime) / 2));
  std::vector<Shot> filled;
  for (const std::span<const Shot> pass : forward_passes(shots)) {
    std::vector<Shot> own;
    std::ranges::copy_if(pass, std::back_inserter(own), [](const Shot& shot) { return shot.camera != kUndecided; });
    std::vector<Shot> joined = own;
    for (Shot& shot : own) shot.confidence = 1;  // So that no bias opens it.
    const EditRequest request = request_for(pass, shots.back().finished.end, rate, rules);
    const std::vector<Shot> angles = direct_pass(analyzed, narration, framer, request, own, pace);
    add_framed(with_kept_frames(angles, without(shown_frames(angles), shown_frames(own))), {}, framer, rate,
               rules.min_shot, joined);
    std::ranges::sort(joined, {}, [](const Shot& shot) { return shot.shoot.begin; });
    std::ranges::move(joined, std::back_inserter(filled));
  }
  lay_out(filled);
  return filled;
}

std::vector<Shot> ShotChooser::direct_pass(const AnalyzedShoot& analyzed, const Narration& narration,
                                           const Framer& framer, EditRequest request, std::span<const Shot> decided,
                                           std::optional<double> pace) const {
  request.words = spoken_spans(narration);
  std::vector<TimeSpan> sentences;
  for (const Utterance& sentence : to_sentences(narration)) sentences.push_back(sentence.span);
  std::ranges::copy(find_beats(analyzed, sentences), std::back_inserter(request.beats));

  // The director sees each angle as a camera.
  const std::vector<Angle>& angles = framer.angles();
  Shoot offered;
  for (const Angle angle : angles) offered.cameras.push_back(analyzed.shoot.cameras[angle.camera]);
  request.likeness = angle_likeness(angles, camera_likeness(analyzed));
  const FrameSet flashes = flashes_beside_rules(decided, analyzed.shoot, request);
  const auto is_overruled = [&](Angle angle, Time time) {
    const int64_t frame = frames_at_most(time, request.rate);
    const Shot* const shot = shot_at(decided, frame);
    if (shot == nullptr || shot->camera == kUndecided || span_at(flashes, frame)) return false;
    if (request.rules.close_up_bias != 0 && shot->confidence < 1) return false;
    return shot->camera != angle.camera || (angle.subject != Angle::Subject::kWhole && framer.is_punched_in(*shot));
  };
  TwoViewScorer cameras = scorers_.make(analyzed, request.rate.time_of(request.ranges.front().begin));
  const auto rate_crop = [&](Angle angle, Time time) {
    // A punch-in is a close-up too. The strongest usual bias, 3, then about equals the range of a crop's merit.
    constexpr double kShareOfBias = 0.3;
    std::optional<double> merit = framer.rate_crop(angle, time);
    if (merit) *merit += kShareOfBias * request.rules.close_up_bias;
    return merit;
  };
  AngleScorer scorer(cameras, angles, rate_crop, is_overruled);

  if (style_ && pace)
    return direct_in_style(offered, request, scorer, options_, {style_->cuts_per_minute * *pace, style_->ego_share});
  DirectorOptions options = options_;
  options.cut_cost /= pace.value_or(1);
  options.pace.tiring *= std::pow(pace.value_or(1), 2);
  return direct(offered, request, scorer, options);
}

}  // namespace sav
