#include "director/style.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/log_odds.h"
#include "core/progress.h"

namespace sav {
namespace {

constexpr int kMaxTrials = 16;
constexpr int kBiasTrials = 6;  // After these only the cost moves, so that its search can close in.
constexpr double kCutTolerance = 0.1;
constexpr double kShareTolerance = 0.1;
constexpr double kMaxBias = 1.5;  // What the model is sure of outweighs habit.

/// Seeks the zero of a noisy falling function from its signs: strides grow until one overshoots, and then halve.
class SignSearch {
 public:
  SignSearch(double start, double stride) : value_(start), stride_(stride) {}

  [[nodiscard]] double value() const { return value_; }

  void move(bool up) {
    if (moved_) {
      overshot_ = overshot_ || up != went_up_;
      stride_ *= up != went_up_ ? 0.5 : (overshot_ ? 0.75 : 2);
    }
    value_ += up ? stride_ : -stride_;
    went_up_ = up;
    moved_ = true;
  }

 private:
  double value_, stride_;
  bool moved_ = false, went_up_ = false, overshot_ = false;
};

double minutes_of(const std::vector<Shot>& shots, FrameRate rate) {
  return to_seconds(rate.time_of(shots.back().finished.end)) / 60;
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
  const double wanted_share = logistic(logit(std::clamp(wanted.ego_share, 0.01, 0.99)) + request.rules.close_up_bias);
  const auto ego_cameras = std::ranges::count(shoot.cameras, View::kEgo, &Camera::view);
  const bool has_both_kinds = ego_cameras > 0 && ego_cameras < std::ssize(shoot.cameras);

  Progress progress("Finding the pace", kMaxTrials);
  SignSearch cost(options.cut_cost, 0.75);
  SignSearch bias(0, 0.4);
  std::vector<Shot> best;
  double least_miss = std::numeric_limits<double>::infinity();
  for (int trial = 0; trial < kMaxTrials; ++trial) {
    EditRequest trial_request = request;
    trial_request.rules.close_up_bias += std::clamp(bias.value(), -kMaxBias, kMaxBias);
    DirectorOptions trial_options = options;
    trial_options.cut_cost = cost.value();
    std::vector<Shot> shots = direct(shoot, trial_request, scorer, trial_options);
    progress.advance();

    // Both errors are in units of their tolerance. Cuts are whole, so an error of half a cut is the least possible.
    const double wanted_cuts = wanted.cuts_per_minute * minutes_of(shots, rate);
    const double extra_cuts = (std::ssize(shots) - 1 - wanted_cuts) / std::max(0.5, kCutTolerance * wanted_cuts);
    const double extra_share =
        has_both_kinds ? (style_of(shots, shoot, rate).ego_share - wanted_share) / kShareTolerance : 0;
    const double miss = 100 * std::max(std::abs(extra_cuts), 1.0) + std::abs(extra_share);
    if (miss < least_miss) {
      least_miss = miss;
      best = std::move(shots);
    }

    const bool moves_cost = std::abs(extra_cuts) > 1;
    const bool moves_bias = std::abs(extra_share) > 1 && trial < kBiasTrials;
    if (!moves_cost && !moves_bias) break;
    if (moves_cost) cost.move(extra_cuts > 0);
    if (moves_bias) bias.move(extra_share < 0);
    if (trial + 1 == kBiasTrials) cost = SignSearch(cost.value(), 0.25);
  }
  return best;
}

}  // namespace sav
