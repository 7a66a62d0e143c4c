#include "director/reasons.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>

#include <fmt/format.h>

namespace sav {
namespace {

/// Why a camera is on screen during one step.
enum class Cause { kOnlyRolling, kOthersBanned, kRivalFault, kScorer, kBestOfKind, kShotLengths };

struct Verdict {
  Cause cause;
  double confidence;
  int rival = -1;  ///< The camera that would have been shown instead.
};

int best_other_camera(const Step& step, int camera) {
  int best = -1;
  for (int other = 0; other < std::ssize(step.choices); ++other) {
    if (other == camera || !step.choices[other].allowed) continue;
    if (best < 0 || step.choices[other].rating.merit > step.choices[best].rating.merit) best = other;
  }
  return best;
}

Verdict judge(const Step& step, int camera, double p_ego, const Footage& footage) {
  const Choice& shown = step.choices[camera];
  const View other_view = shown.view == View::kEgo ? View::kExo : View::kEgo;
  const int rival = step.has_both_views() ? step.best(other_view) : best_other_camera(step, camera);
  if (rival < 0) {
    return {footage.rolling_at(step.frames.begin).size() == 1 ? Cause::kOnlyRolling : Cause::kOthersBanned, 1};
  }
  const CameraRating& rival_rating = step.choices[rival].rating;
  const double p_shown = step.has_both_views() ? probability_of(shown.view, p_ego) : 0.5;
  const double confidence = logistic(std::log(p_shown / (1 - p_shown)) + shown.rating.merit - rival_rating.merit);

  if (!rival_rating.fault.empty() && shown.rating.fault.empty()) return {Cause::kRivalFault, confidence, rival};
  if (p_shown > 0.5) return {Cause::kScorer, confidence};
  // It wins this step on merit, or else it is there because of the steps around it.
  const bool best_of_kind = shown.rating.merit >= step.choices[step.best(shown.view)].rating.merit;
  return {best_of_kind && confidence >= 0.5 ? Cause::kBestOfKind : Cause::kShotLengths, confidence};
}

/// The steps of one shot that share a cause.
struct Support {
  double seconds = 0;
  int surest_step = -1;
  Verdict surest{};
};

/// The cause that lasts longest. Shot lengths count only if nothing else does.
const Support& main_support(const std::map<Cause, Support>& supports) {
  return std::ranges::max_element(
             supports, {},
             [](const auto& entry) { return entry.first == Cause::kShotLengths ? 0.0 : entry.second.seconds; })
      ->second;
}

/// The rule that names a shot's reason, if any: a pin before a wide opening before a wide ending.
const FrameRule* ruling(const std::vector<FrameRule>& rules, FrameSpan frames) {
  const auto rule = std::ranges::find_if(rules, [&](const FrameRule& candidate) {
    return candidate.kind != FrameRule::Kind::kBan && !candidate.span.overlap(frames).empty();
  });
  return rule == rules.end() ? nullptr : &*rule;
}

std::string describe(const FrameRule& rule) {
  if (rule.kind == FrameRule::Kind::kPin) return "pinned";
  return rule.kind == FrameRule::Kind::kWideOpening ? "wide opening" : "wide ending";
}

std::string describe(const Support& support, const Step& step, View view, const Shoot& shoot, const Path& path,
                     const ViewOdds& odds) {
  const std::string_view kind = view == View::kEgo ? "close-up" : "wide";
  const int rival = support.surest.rival;
  switch (support.surest.cause) {
    case Cause::kOnlyRolling:
      return "only camera rolling";
    case Cause::kOthersBanned:
      return "only camera not banned";
    case Cause::kRivalFault:
      return fmt::format("{} is {}", shoot.cameras[rival].name, step.choices[rival].rating.fault);
    case Cause::kScorer: {
      const std::string words = odds.scorer().explain(odds.query_along(path, support.surest_step), view);
      return words.empty() ? fmt::format("{} view preferred", kind) : words;
    }
    case Cause::kBestOfKind:
      return fmt::format("best {} camera", kind);
    case Cause::kShotLengths:
      return "keeps the pace of cuts";
  }
  return {};
}

}  // namespace

std::vector<Shot> to_shots(const Path& path, const std::vector<Step>& steps, const Footage& footage,
                           const std::vector<FrameRule>& rules, ViewOdds& odds) {
  const std::vector<double> p_ego = odds.along(path);
  std::vector<Shot> shots;
  for (size_t i = 0; i < path.size(); ++i) {
    const int end = i + 1 < path.size() ? path[i + 1].step : static_cast<int>(steps.size());
    Shot shot{.camera = path[i].camera, .shoot = {steps[path[i].step].frames.begin, steps[end - 1].frames.end}};
    const int64_t position = shots.empty() ? 0 : shots.back().finished.end;
    shot.finished = {position, position + shot.shoot.length()};

    std::map<Cause, Support> supports;
    double confident_frames = 0;
    for (int step = path[i].step; step < end; ++step) {
      const Verdict verdict = judge(steps[step], shot.camera, p_ego[step], footage);
      confident_frames += verdict.confidence * steps[step].frames.length();
      Support& support = supports[verdict.cause];
      support.seconds += steps[step].seconds();
      if (support.surest_step < 0 || verdict.confidence > support.surest.confidence) {
        support.surest_step = step;
        support.surest = verdict;
      }
    }

    const FrameRule* rule = ruling(rules, shot.shoot);
    const Support& support = main_support(supports);
    const View view = footage.shoot.cameras[shot.camera].view;
    shot.reason =
        rule ? describe(*rule) : describe(support, steps[support.surest_step], view, footage.shoot, path, odds);
    // Three decimals keep the edit file readable.
    shot.confidence = std::round(1000 * confident_frames / shot.shoot.length()) / 1000;
    if (rule && rule->kind == FrameRule::Kind::kPin) shot.confidence = 1;
    shots.push_back(std::move(shot));
  }
  return shots;
}

}  // namespace sav
