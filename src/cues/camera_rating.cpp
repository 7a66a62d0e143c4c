#include "cues/camera_rating.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace sav {
namespace {

struct Fault {
  std::string_view name;
  float cost = 0;
};

Fault worse(const Fault& a, const Fault& b) { return b.cost > a.cost ? b : a; }

Fault picture_fault(const FrameCues& now, const CueWeights& weights) {
  const std::array<Fault, 3> faults{{
      {"is dark", weights.unusable_cost * weights.dark(now.brightness)},
      {now.sharpness < weights.blurred.to * 2 / 3 ? "is covered" : "is blurred",
       weights.unusable_cost * weights.blurred(now.sharpness)},
      {"is swinging", weights.swing_cost * weights.swinging(now.scene_change)},
  }};
  return std::ranges::max(faults, {}, &Fault::cost);
}

/// The cameras of a shoot at one moment.
class Lineup {
 public:
  Lineup(const ShootCues& cues, Time time, float talk)
      : cues_(cues), weights_(cues.weights()), time_(time), talk_(talk) {
    for (int camera = 0; camera < std::ssize(cues.shoot().cameras); ++camera) {
      if (!cues.rolling(camera, time)) continue;
      rolling_.push_back(camera);
      anyone_ = std::max(anyone_, cues.at(camera, time).people.anyone);
      if (view_of(camera) == View::kExo) activity_ = std::max(activity_, cues.at(camera, time).activity);
    }
    const Cast& cast = cues.cast();
    const auto turn =
        std::ranges::upper_bound(cast.turns, time, {}, [](const Showing& spoken) { return spoken.span.end; });
    if (turn != cast.turns.end() && turn->span.contains(time)) {
      address(turn->camera, 1, "shows who is speaking");
    } else if (cast.presenter) {
      address(*cast.presenter, talk, "the presenter talks to it");
    }
  }

  [[nodiscard]] CameraRating rate(int camera) const {
    const View view = view_of(camera);
    // A fault that all of a kind share does not rank them.
    float best = std::numeric_limits<float>::lowest(), least_fault = weights_.unusable_cost;
    for (const int other : rolling_) {
      if (view_of(other) != view) continue;
      const float cost = fault_of(other).cost;
      best = std::max(best, appeal(other) - cost);
      least_fault = std::min(least_fault, cost);
    }
    float lag = std::clamp(best + least_fault - appeal(camera), 0.0F, weights_.rank_limit);
    if (addressed_ >= 0 && view == view_of(addressed_)) lag = std::lerp(lag, cost_beside_addressed(camera), address_);

    constexpr float kNoticeableCost = 0.5;
    const Fault fault = fault_of(camera);
    const bool has_fault = fault.cost > kNoticeableCost;
    const bool is_idle = view == View::kEgo && close_up_logit(cues_, camera, time_) < 0;
    return {.merit = -lag - fault.cost,
            .fault = has_fault ? fault.name : "",
            .virtue = (has_fault && camera != addressed_) || lag > kNoticeableCost ? "" : virtue_of(camera),
            .is_good = !has_fault && !is_idle && lag <= weights_.variety_limit};
  }

 private:
  [[nodiscard]] View view_of(int camera) const { return cues_.shoot().cameras[camera].view; }

  void address(int camera, float strength, std::string_view reason) {
    if (!cues_.rolling(camera, time_)) return;
    const auto spoilt = [&](int which) { return picture_fault(cues_.at(which, time_), weights_).cost; };
    for (const int other : rolling_) {
      if (view_of(other) == view_of(camera) && spoilt(camera) > spoilt(other) + weights_.rank_limit) return;
    }
    addressed_ = camera;
    address_ = strength;
    address_reason_ = reason;
  }

  /// A view of the whole room shows the speaker too, so it may still serve for variety.
  [[nodiscard]] float cost_beside_addressed(int camera) const {
    if (camera == addressed_) return 0;
    const std::vector<int>& speakers = cues_.cast().speakers;
    const bool shows_room = std::ranges::count(speakers, addressed_) > 0 && std::ranges::count(speakers, camera) == 0;
    return shows_room ? weights_.variety_limit : weights_.bystander_cost;
  }

  [[nodiscard]] std::string_view virtue_of(int camera) const {
    if (addressed_ >= 0) return camera == addressed_ && address_ > 0.5 ? address_reason_ : "";
    const People& people = cues_.at(camera, time_).people;
    return view_of(camera) == View::kExo && talk_ > 0.5 && people.body * people.front > 0.5
               ? "the talk is to this camera"
               : "";
  }

  [[nodiscard]] Fault fault_of(int camera) const {
    const FrameCues& now = cues_.at(camera, time_);
    const Fault picture = picture_fault(now, weights_);
    if (view_of(camera) == View::kEgo) return picture;
    // Where no camera sees anyone, what moves is the subject, as when a machine works.
    const float is_missed =
        std::max(1 - weights_.empty(anyone_), weights_.idle(now.activity) - weights_.idle(activity_));
    const People& people = now.people;
    const std::array<Fault, 3> faults{{
        {"shows nobody", weights_.empty_cost * weights_.empty(people.anyone) * is_missed},
        {"shows a back", weights_.back_cost * weights_.back(people.back) * people.body},
        {"shows a tiny figure", weights_.tiny_cost * weights_.tiny(people.person.area) * people.body},
    }};
    Fault framing = std::ranges::max(faults, {}, &Fault::cost);
    if (camera == addressed_) framing.cost *= 1 - address_;  // The user knows best whose camera it is.
    return worse(picture, framing);
  }

  /// Only differences between cameras of one kind mean anything. scripts/starter/appeal.py fits the weights.
  [[nodiscard]] float appeal(int camera) const {
    const FrameCues& now = cues_.at(camera, time_);
    const People& people = now.people;
    if (view_of(camera) == View::kEgo) {
      return weights_.close_work_appeal * people.work + weights_.close_subject_appeal * now.subject;
    }
    const float facing = people.body * people.frontality;
    // Beyond a medium shot, larger is no better.
    const float size = std::log2(std::clamp(people.person.area, 0.008F, 0.25F));
    const float hands = std::log2(people.hands.area + 0.001F);
    // Work shows as well from the side as from the front.
    const float work = weights_.subject_appeal * now.subject + weights_.front_appeal * std::min(facing, 0.0F) +
                       weights_.hands_appeal * hands;
    return weights_.size_appeal * size + std::lerp(work, weights_.talk_front_appeal * facing, talk_);
  }

  const ShootCues& cues_;
  const CueWeights& weights_;
  Time time_;
  float talk_;
  std::vector<int> rolling_;
  float anyone_ = 0;    ///< That some camera sees someone.
  float activity_ = 0;  ///< The most of any wide camera.
  int addressed_ = -1;  ///< The camera that the user has named for whoever talks now.
  float address_ = 0;   ///< How surely they do.
  std::string_view address_reason_;
};

}  // namespace

float picture_quality(const FrameCues& cues, const CueWeights& weights) {
  return 1 - picture_fault(cues, weights).cost / weights.unusable_cost;
}

float close_up_logit(const ShootCues& cues, int camera, Time time) {
  // The classifier is surer of some cameras than of others: an overhead camera is a close-up even of an empty table,
  // and a fisheye hardly ever. So a camera's usual picture is taken as mild evidence, and departures from it count.
  const CueWeights& weights = cues.weights();
  const UsualCues& usual = cues.usual()[camera];
  const FrameCues& now = cues.at(camera, time);
  const float mild =
      std::lerp(weights.usual_close_up.from, weights.usual_close_up.to, weights.usual_close_up(usual.view_logit));
  // A camera that never sees hands, as on a machine, is not held to them.
  const float work = weights.work_lean * (now.people.work - usual.most_work / 2);
  const float idle = weights.idle_lean * weights.idle(now.activity);
  return std::clamp(now.view_logit - usual.view_logit + mild + work - idle, -weights.picture_limit,
                    weights.picture_limit);
}

CameraRating rate_camera(const ShootCues& cues, int camera, Time time, float talk) {
  return Lineup(cues, time, talk).rate(camera);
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
