#include "director/reasons.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <string>

#include "timeline/shot_clock.h"

namespace sav {
namespace {

/// The director's own reasons, numbered around those of CameraScore::reason_kind.
constexpr int kOnlyRolling = -2, kOthersBanned = -1, kKeepsPace = std::numeric_limits<int>::max();

/// Why `camera` is on screen during one step.
CameraScore explain(const Step& step, int camera, const CameraScores& scores, const Coverage& coverage) {
  if (step.cameras.size() == 1) {
    if (coverage.rolling_at(step.frames.begin).size() == 1) return {0, 1, "only camera rolling", kOnlyRolling};
    return {0, 1, "only camera not banned", kOthersBanned};
  }
  const CameraScore& score = scores[step.index_of(camera)];
  // A camera that does not win this step is there because of the steps around it.
  return score.reason.empty() ? CameraScore{score.value, score.confidence, kPaceReason, kKeepsPace} : score;
}

/// The steps of one shot that have the same kind of reason.
struct Support {
  double seconds = 0;
  CameraScore surest{.confidence = -1};
};

/// Of the kind that lasts longest. The pace counts for a third of its time, since a shot is often held a little longer
/// than its reason.
const std::string& main_reason(const std::map<int, Support>& supports) {
  const auto weight = [](const auto& entry) { return entry.second.seconds / (entry.first == kKeepsPace ? 3 : 1); };
  return std::ranges::max_element(supports, {}, weight)->second.surest.reason;
}

/// The rule that names a shot's reason, if any: a pin before a wide opening before a wide ending.
const FrameRule* deciding_rule(const std::vector<FrameRule>& rules, FrameSpan frames) {
  const auto rule = std::ranges::find_if(rules, [&](const FrameRule& candidate) {
    return candidate.kind != FrameRule::Kind::kBan && !candidate.span.overlap(frames).empty();
  });
  return rule == rules.end() ? nullptr : &*rule;
}

std::string describe(const FrameRule& rule) {
  if (rule.kind == FrameRule::Kind::kPin) return "pinned";
  return rule.kind == FrameRule::Kind::kWideOpening ? "wide opening" : "wide ending";
}

}  // namespace

std::vector<Shot> to_shots(const Path& path, const std::vector<Step>& steps, const Coverage& coverage,
                           const std::vector<FrameRule>& rules, const std::vector<CameraScores>& scores) {
  std::vector<Shot> shots;
  for (size_t i = 0; i < path.size(); ++i) {
    const int end = i + 1 < path.size() ? path[i + 1].step : static_cast<int>(steps.size());
    Shot shot{.camera = path[i].camera, .shoot = {steps[path[i].step].frames.begin, steps[end - 1].frames.end}};
    shot.speed = coverage.speed_at(shot.shoot.begin);

    std::map<int, Support> supports;
    double confident_frames = 0;
    for (int step = path[i].step; step < end; ++step) {
      const CameraScore score = explain(steps[step], shot.camera, scores[step], coverage);
      confident_frames += score.confidence * steps[step].frames.length();
      Support& support = supports[score.reason_kind];
      support.seconds += steps[step].seconds();
      if (score.confidence > support.surest.confidence) support.surest = score;
    }

    const FrameRule* rule = deciding_rule(rules, shot.shoot);
    shot.reason = rule ? describe(*rule) : main_reason(supports);
    const bool follows_jump = i > 0 && steps[path[i].step].opens_stretch && shots.back().camera != shot.camera;
    if (!rule && follows_jump && shot.reason == kPaceReason) shot.reason = "hides a jump in time";
    // Three decimals keep the edit file readable.
    shot.confidence = std::round(1000 * confident_frames / shot.shoot.length()) / 1000;
    // Where there was a choice, 1 is kept for the user's own.
    if (!shot.reason.starts_with("only camera")) shot.confidence = std::min(shot.confidence, 0.999);
    if (rule && rule->kind == FrameRule::Kind::kPin) shot.confidence = 1;
    shots.push_back(std::move(shot));
  }
  lay_out(shots);
  return shots;
}

}  // namespace sav
