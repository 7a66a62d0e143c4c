#include "director/style.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/log_odds.h"
#include "core/progress.h"
#include "director/reasons.h"
#include "director/scored_plan.h"

namespace sav {
namespace {

constexpr int kMaxTrials = 20;
constexpr int kRestartEvery = 7;  // Each search moves the other's zero, so both take long strides again.
constexpr int kTrialBeam = 12;
constexpr double kCutTolerance = 0.1;
constexpr double kShareTolerance = 0.05;
// These keep a habit from being met by showing a camera that is dark or sees nobody.
constexpr double kMaxBias = 4, kMostCutReward = 6;

/// Seeks the zero of a noisy falling function from its signs: strides grow until one overshoots, and then halve.
class SignSearch {
 public:
  SignSearch(double start, double stride, Interval<double> limits) : value_(start), stride_(stride), limits_(limits) {}

  [[nodiscard]] double value() const { return value_; }

  /// Returns false at a limit.
  bool move(bool up) {
    if (moved_) {
      overshot_ = overshot_ || up != went_up_;
      stride_ *= up != went_up_ ? 0.5 : (overshot_ ? 0.75 : 2);
    }
    const double before = value_;
    value_ = std::clamp(value_ + (up ? stride_ : -stride_), limits_.begin, limits_.end);
    if (value_ != before) stride_ = std::abs(value_ - before);
    went_up_ = up;
    moved_ = true;
    return value_ != before;
  }

  void restart(double stride) { *this = {value_, stride, limits_}; }

 private:
  double value_, stride_;
  Interval<double> limits_;
  bool moved_ = false, went_up_ = false, overshot_ = false;
};

double minutes_of(const std::vector<Shot>& shots, FrameRate rate) {
  return to_seconds(rate.time_of(shots.back().finished.end)) / 60;
}

/// What happens in a shoot moves it from the editor's habits, and more so in few shots. Cuts that served only the
/// last tenth of the pace would flip between wide cameras.
Style style_to_aim_for(const Style& habit, const Style& unsteered, double minutes) {
  const double slack = std::min(0.1, 0.25 / std::sqrt(habit.cuts_per_minute * minutes + 1));
  return {
      std::clamp(unsteered.cuts_per_minute, habit.cuts_per_minute * (1 - slack), habit.cuts_per_minute * (1 + slack)),
      std::clamp(unsteered.ego_share, habit.ego_share - slack, habit.ego_share + slack)};
}

}  // namespace

Style style_of(const std::vector<Shot>& shots, const Shoot& shoot, FrameRate rate) {
  double ego_frames = 0;
  for (const Shot& shot : shots) ego_frames += shoot.cameras[shot.camera].view == View::kEgo ? shot.shoot.length() : 0;
  return {(std::ssize(shots) - 1) / minutes_of(shots, rate), ego_frames / shots.back().finished.end};
}

std::vector<Shot> direct_in_style(const Shoot& shoot, const EditRequest& request, Scorer& scorer,
                                  const DirectorOptions& options, const Style& wanted) {
  const FrameRate rate = request.rate;
  Style aim = wanted;
  aim.ego_share = logistic(logit(std::clamp(wanted.ego_share, 0.01, 0.99)) + request.rules.close_up_bias);
  const auto ego_cameras = std::ranges::count(shoot.cameras, View::kEgo, &Camera::view);
  const bool has_both_kinds = ego_cameras > 0 && ego_cameras < std::ssize(shoot.cameras);

  ScoredPlan plan(shoot, request, scorer, options.step);
  DirectorOptions trial_options = options;
  trial_options.beam = std::min(options.beam, kTrialBeam);
  Progress progress("Finding the pace", kMaxTrials);
  SignSearch cost(options.cut_cost, 0.75, {std::min(options.cut_cost, -kMostCutReward), 1e6});
  SignSearch bias(0, 0.4, {-kMaxBias, kMaxBias});
  std::vector<Shot> best;
  double least_miss = std::numeric_limits<double>::infinity(), best_bias = 0;
  for (int trial = 1; trial <= kMaxTrials; ++trial) {
    std::vector<double> bonus;
    bonus.reserve(shoot.cameras.size());
    for (const Camera& camera : shoot.cameras) bonus.push_back(camera.view == View::kEgo ? bias.value() : 0);
    trial_options.cut_cost = cost.value();
    std::vector<Shot> shots = plan.best_edit(trial_options, bonus);
    progress.advance();

    const Style reached = style_of(shots, shoot, rate);
    if (trial == 1) aim = style_to_aim_for(aim, reached, minutes_of(shots, rate));
    // Both errors are in units of their tolerance. Cuts are whole, so an error of half a cut is the least possible.
    const double wanted_cuts = aim.cuts_per_minute * minutes_of(shots, rate);
    const double extra_cuts = (std::ssize(shots) - 1 - wanted_cuts) / std::max(0.5, kCutTolerance * wanted_cuts);
    const double extra_share = has_both_kinds ? (reached.ego_share - aim.ego_share) / kShareTolerance : 0;
    // A wrong share is seen sooner than a wrong pace.
    const double miss = std::max(std::abs(extra_cuts), 1.0) + 3 * std::max(std::abs(extra_share), 1.0);
    if (miss < least_miss) {
      least_miss = miss;
      best_bias = bias.value();
      best = std::move(shots);
    }

    if (trial % kRestartEvery == 0) {
      cost.restart(0.4);
      bias.restart(0.2);
    }
    const bool moved_cost = std::abs(extra_cuts) > 1 && cost.move(extra_cuts > 0);
    const bool moved_bias = std::abs(extra_share) > 1 && bias.move(extra_share < 0);
    if (!moved_cost && !moved_bias) break;
  }
  for (Shot& shot : best) {
    const bool is_favoured = shoot.cameras[shot.camera].view == View::kEgo ? best_bias > 0 : best_bias < 0;
    if (is_favoured && shot.reason == kPaceReason) shot.reason = "keeps the pace and the share of close-ups";
  }
  return best;
}

}  // namespace sav
