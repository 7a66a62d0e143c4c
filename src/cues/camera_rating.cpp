#include "cues/camera_rating.h"

#include <algorithm>
#include <array>

namespace sav {
namespace {

// Costs are log-odds per second on screen.
constexpr float kUnusableCost = 8;  // Outweighs the surest scorer.
constexpr float kSwingCost = 4;
constexpr float kMaxRankCost = 2;
constexpr float kSubjectWeight = 15;  // A lead of 0.05 repays a cut in two seconds.
constexpr float kCloseUpWeight = 0.5;

struct Fault {
  std::string_view name;
  float cost = 0;
};

/// The limits on light and focus lie below 99% of edited footage. The limit on scene change is what nine in ten
/// edited close-ups stay under in a whole second.
Fault worst_fault(const FrameCues& now) {
  const std::array<Fault, 3> faults{{
      {"dark", kUnusableCost * ramp(now.brightness, 0.10F, 0.03F)},
      {now.sharpness < 0.2F ? "covered" : "blurred", kUnusableCost * ramp(now.sharpness, 0.7F, 0.3F)},
      {"swinging", kSwingCost * ramp(now.scene_change, 0.16F, 0.40F)},
  }};
  return std::ranges::max(faults, {}, &Fault::cost);
}

/// Only differences between cameras of one kind mean anything.
float work_in_view(const FrameCues& now, View view) {
  return kSubjectWeight * now.subject + (view == View::kEgo ? kCloseUpWeight * std::min(now.view_logit, 2.0F) : 0);
}

}  // namespace

float picture_quality(const FrameCues& cues) { return 1 - worst_fault(cues).cost / kUnusableCost; }

CameraRating rate_camera(const ShootCues& cues, int camera, Time time) {
  const std::vector<Camera>& cameras = cues.shoot().cameras;
  const View view = cameras[camera].view;
  const FrameCues& now = cues.at(camera, time);
  float lag = 0;
  for (int other = 0; other < std::ssize(cameras); ++other) {
    if (cameras[other].view != view || !cues.rolling(other, time)) continue;
    const FrameCues& rival = cues.at(other, time);
    lag = std::max(lag, work_in_view(rival, view) - worst_fault(rival).cost - work_in_view(now, view));
  }
  const Fault fault = worst_fault(now);
  constexpr float kNoticeableCost = 0.5;
  return {.merit = -std::min(lag, kMaxRankCost) - fault.cost, .fault = fault.cost > kNoticeableCost ? fault.name : ""};
}

int best_camera(const ShootCues& cues, View view, TimeSpan span) {
  int best = -1;
  double best_merit = 0;
  for (int camera = 0; camera < std::ssize(cues.shoot().cameras); ++camera) {
    if (cues.shoot().cameras[camera].view != view || !cues.rolling(camera, span.begin)) continue;
    double merit = 0;
    for (Time time = span.begin; time < span.end; time += std::chrono::milliseconds(500)) {
      merit += rate_camera(cues, camera, time).merit;
    }
    if (best < 0 || merit > best_merit) {
      best = camera;
      best_merit = merit;
    }
  }
  return best;
}

}  // namespace sav
