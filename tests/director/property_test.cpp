// The reference here works frame by frame from the rules as written, and shares no code with the director.

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <set>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "director/camera_range.h"
#include "director/director.h"
#include "director/fake_view_model.h"
#include "sav/error.h"
#include "support/shoots.h"
#include "timeline/events.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

constexpr double kNoEdit = -std::numeric_limits<double>::infinity();

class Dice {
 public:
  explicit Dice(int seed) : engine_(seed) {}
  int between(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
  bool one_in(int n) { return between(1, n) == 1; }

 private:
  std::mt19937 engine_;
};

/// A repeatable value between 0 and 1.
double noise(double key) { return std::abs(std::fmod(std::sin(key * 12.9898 + 1) * 43758.5453, 1.0)); }

struct Case {
  Shoot shoot;
  FrameRate rate;
  int frames = 0;
  Rules rules;
  std::vector<TimeSpan> words, beats;
  std::vector<std::vector<double>> likeness;
  TwoViewScorer::RateCamera rate_camera;
  Time memory{};
  DirectorOptions options;

  [[nodiscard]] int cameras() const { return static_cast<int>(shoot.cameras.size()); }

  [[nodiscard]] static float p_ego(const ViewQuery& query) {
    double key = to_seconds(query.time) + query.ego_camera * 3.1 + query.exo_camera * 7.7;
    for (const Showing& shot : query.history) {
      key = key * 0.9 + shot.camera + to_seconds(shot.span.begin) * 1.3 + to_seconds(shot.span.end) * 1.7;
    }
    return static_cast<float>(0.02 + 0.96 * noise(key));
  }

  [[nodiscard]] std::vector<Shot> direct() const {
    testing::FakeViewModel model(p_ego, memory);
    TwoViewScorer scorer = testing::scorer_of(shoot, model, rate_camera);
    return sav::direct(shoot, {rate, {{0, frames}}, rules, words, beats, likeness}, scorer, options);
  }
};

/// Recordings, rules and words begin and end on multiples of `unit` frames.
Case random_case(Dice& dice, FrameRate rate, int units, int unit, int cameras) {
  Case c{.rate = rate, .frames = units * unit};
  const auto time = [&](int count) { return rate.time_of(count * unit); };
  const auto some_span = [&] {
    const int begin = dice.between(0, units - 1);
    return TimeSpan{time(begin), time(std::min(units, begin + dice.between(1, units / 3)))};
  };
  for (int camera = 0; camera < cameras; ++camera) {
    std::vector<TimeSpan> spans{{0s, time(units)}};
    if (dice.one_in(2)) {
      const TimeSpan pause = some_span();
      spans = {{0s, pause.begin}, {pause.end, time(units)}};
      std::erase_if(spans, [](TimeSpan span) { return span.empty(); });
    }
    const View view = camera == 0 || (camera > 1 && dice.one_in(2)) ? View::kExo : View::kEgo;
    c.shoot.cameras.push_back(testing::camera_rolling(std::to_string(camera), view, spans, rate));
  }
  for (std::vector<CameraRange>* ranges : {&c.rules.pins, &c.rules.bans}) {
    while (dice.one_in(3)) ranges->push_back({std::to_string(dice.between(0, cameras - 1)), some_span()});
  }
  c.rules.min_shot = time(dice.between(0, units / 3));
  if (dice.one_in(2)) c.rules.max_shot = c.rules.min_shot + time(dice.between(1, dice.one_in(2) ? 2 : units / 2));
  if (dice.one_in(4)) c.rules.wide_opening = time(dice.between(1, units / 4));
  if (dice.one_in(4)) c.rules.wide_ending = time(dice.between(1, units / 4));
  c.rules.close_up_bias = dice.between(-2, 2) * 0.5;
  for (int at = dice.between(0, 3); at < units; at += dice.between(0, 2)) {
    const int begin = std::exchange(at, at + dice.between(1, 2 + units / 10));
    c.words.push_back({time(begin), time(at)});
  }
  c.rate_camera = [salt = dice.between(0, 1000)](int camera, Time at) {
    const auto merit = static_cast<float>(-noise(salt + camera * 0.37 + to_seconds(at)));
    return CameraRating{.merit = merit, .is_good = merit > -0.7};
  };
  if (dice.one_in(2)) c.memory = time(dice.between(1, units / 2));
  c.options.cut_cost = dice.between(-1, 4) * 0.1;
  if (dice.one_in(3)) return c;
  const auto cost = [&] { return dice.between(0, 4) * 0.1; };
  c.options.pace = {5 * cost(), cost(), cost(), cost(), 3 * cost()};
  while (!dice.one_in(3)) c.beats.push_back(some_span());
  for (int camera = 0; camera < cameras; ++camera) std::ranges::generate(c.likeness.emplace_back(cameras), cost);
  return c;
}

/// The rules, frame by frame.
class Reference {
 public:
  explicit Reference(const Case& c) : c_(c), allowed_(c.frames, std::vector<bool>(c.cameras())) {
    for (int frame = 0; frame < c.frames; ++frame) {
      for (int camera = 0; camera < c.cameras(); ++camera) {
        for (const Clip& clip : c.shoot.cameras[camera].clips) {
          if (clip.span().contains(middle(frame))) allowed_[frame][camera] = true;
        }
      }
      if (std::ranges::count(allowed_[frame], true) > 0) kept_.push_back(frame);
    }
    for (int position = 0; position < std::ssize(kept_); ++position) {
      for (int camera = 0; camera < c.cameras(); ++camera) {
        if (breaks_a_rule(camera, position)) allowed_[kept_[position]][camera] = false;
      }
    }
  }

  [[nodiscard]] const std::vector<int>& kept_frames() const { return kept_; }

  [[nodiscard]] bool has_range_without_footage() const {
    const auto no_footage = [&](const CameraRange& range) {
      return std::ranges::none_of(kept_, [&](int frame) { return range.span.contains(middle(frame)); });
    };
    return std::ranges::any_of(c_.rules.pins, no_footage) || std::ranges::any_of(c_.rules.bans, no_footage);
  }

  [[nodiscard]] bool is_valid_shot(int camera, FrameSpan span) const {
    if (span.empty() || span.end > c_.frames) return false;
    const Time length = c_.rate.time_of(span.length());
    const bool whole_stretch = !is_kept(span.begin - 1) && !is_kept(span.end);
    if ((length < c_.rules.min_shot && !whole_stretch) || length > c_.rules.max_shot.value_or(kMaxTime)) return false;
    return std::all_of(allowed_.begin() + span.begin, allowed_.begin() + span.end,
                       [&](const std::vector<bool>& allowed) { return allowed[camera]; });
  }

  [[nodiscard]] bool has_edit() const {
    std::set<std::pair<int, int>> dead_ends;
    return can_finish(0, -1, dead_ends);
  }

  /// Tries every edit whose cuts are multiples of `unit`.
  [[nodiscard]] double best_score(int unit, std::vector<Shot> shots = {}) const {
    const int64_t previous_end = shots.empty() ? 0 : shots.back().shoot.end;
    const auto begin = std::ranges::lower_bound(kept_, previous_end);
    if (begin == kept_.end()) return score(shots, unit);
    const int previous = !shots.empty() && *begin == previous_end ? shots.back().camera : -1;
    double best = kNoEdit;
    shots.emplace_back();
    for (int camera = 0; camera < c_.cameras(); ++camera) {
      for (int end = *begin + unit; end <= c_.frames && camera != previous; end += unit) {
        shots.back() = {camera, {*begin, end}};
        if (is_valid_shot(camera, {*begin, end})) best = std::max(best, best_score(unit, shots));
      }
    }
    return best;
  }

  [[nodiscard]] double score(const std::vector<Shot>& shots, int unit) const {
    double total = 0;
    for (size_t i = 0; i < shots.size(); ++i) {
      const Shot& shot = shots[i];
      const Pace& pace = c_.options.pace;
      const double settled_s = to_seconds(c_.rules.min_shot) + 2.5;
      const auto age_s = [&](int64_t frame) { return to_seconds(c_.rate.time_of(frame - shot.shoot.begin)); };
      if (i > 0) {
        const Shot& before = shots[i - 1];
        const double likeness =
            before.camera == shot.camera ? 1 : (c_.likeness.empty() ? 0 : c_.likeness[before.camera][shot.camera]);
        if (before.shoot.end == shot.shoot.begin) {
          total -= cut_cost(c_.rate.time_of(shot.shoot.begin)) + pace.like_angle_cost * likeness;
        } else if (has_good_alternative(before.camera, shot.shoot.begin, unit)) {
          total -= pace.jump_cost * likeness;
        }
        total -= pace.brief_cost * std::pow(std::max(0.0, settled_s - age_s(shot.shoot.end)) / 2.5, 2);
      }
      for (int64_t frame = shot.shoot.begin; frame < shot.shoot.end; frame += unit) {
        total += step_score(shots, shot.camera, {frame, frame + unit});
        if (!has_good_alternative(shot.camera, frame, unit)) continue;
        total -= to_seconds(c_.rate.time_of(unit)) * std::clamp(pace.tiring * (age_s(frame) - settled_s), 0.0, 2.0);
      }
    }
    return total;
  }

 private:
  [[nodiscard]] Time middle(int frame) const { return c_.rate.time_of(2 * frame + 1) / 2; }
  [[nodiscard]] bool is_kept(int64_t frame) const { return std::ranges::binary_search(kept_, frame); }
  [[nodiscard]] bool is_ego(int camera) const { return c_.shoot.cameras[camera].view == View::kEgo; }

  [[nodiscard]] bool breaks_a_rule(int camera, int position) const {
    const Time time = middle(kept_[position]);
    const std::string& name = c_.shoot.cameras[camera].name;
    const bool wide_only = c_.rate.time_of(position) < c_.rules.wide_opening ||
                           c_.rate.time_of(std::ssize(kept_) - 1 - position) < c_.rules.wide_ending;
    return (wide_only && is_ego(camera)) ||
           std::ranges::any_of(c_.rules.pins,
                               [&](auto& pin) { return pin.span.contains(time) && pin.camera != name; }) ||
           std::ranges::any_of(c_.rules.bans, [&](auto& ban) { return ban.span.contains(time) && ban.camera == name; });
  }

  bool can_finish(int begin, int previous, std::set<std::pair<int, int>>& dead_ends) const {
    if (begin == c_.frames) return true;
    if (!is_kept(begin)) return can_finish(begin + 1, -1, dead_ends);
    if (!dead_ends.emplace(begin, previous).second) return false;
    for (int camera = 0; camera < c_.cameras(); ++camera) {
      for (int end = begin + 1; end <= c_.frames && camera != previous && allowed_[end - 1][camera]; ++end) {
        if (is_valid_shot(camera, {begin, end}) && can_finish(end, camera, dead_ends)) return true;
      }
    }
    return false;
  }

  [[nodiscard]] double cut_cost(Time time) const {
    const bool mid_word =
        std::ranges::any_of(c_.words, [&](TimeSpan word) { return word.begin < time && time < word.end; });
    const bool on_beat =
        std::ranges::any_of(c_.beats, [&](TimeSpan beat) { return beat.begin <= time && time <= beat.end; });
    return c_.options.cut_cost + (mid_word ? c_.options.mid_word_cost : 0) +
           (on_beat ? 0 : c_.options.pace.off_beat_cost);
  }

  [[nodiscard]] bool has_good_alternative(int shown, int64_t frame, int unit) const {
    for (int camera = 0; camera < c_.cameras(); ++camera) {
      if (camera != shown && allowed_[frame][camera] &&
          c_.rate_camera(camera, c_.rate.time_of(2 * frame + unit) / 2).is_good)
        return true;
    }
    return false;
  }

  [[nodiscard]] double step_score(const std::vector<Shot>& shots, int shown, FrameSpan frames) const {
    const TimeSpan step = c_.rate.times_of(frames);
    const auto merit = [&](int camera) { return c_.rate_camera(camera, (step.begin + step.end) / 2).merit; };
    ViewQuery query{step.begin};
    for (int camera = 0; camera < c_.cameras(); ++camera) {
      int& best = is_ego(camera) ? query.ego_camera : query.exo_camera;
      if (allowed_[frames.begin][camera] && (best < 0 || merit(camera) > merit(best))) best = camera;
    }
    double p_shown = 1;
    if (query.ego_camera >= 0 && query.exo_camera >= 0) {
      for (const Shot& shot : shots) {
        const TimeSpan span = c_.rate.times_of(shot.shoot).overlap({step.begin - c_.memory, step.begin});
        if (!span.empty()) query.history.push_back({shot.camera, span});
      }
      const double p = Case::p_ego(query);
      const double odds = p / (1 - p) * std::exp(c_.rules.close_up_bias);
      p_shown = (is_ego(shown) ? odds : 1) / (1 + odds);
    }
    return to_seconds(step.length()) * (std::log(p_shown) + merit(shown));
  }

  const Case& c_;
  std::vector<std::vector<bool>> allowed_;  ///< [frame][camera]
  std::vector<int> kept_;                   ///< The frames at which some camera rolls.
};

Case random_rough_case(int seed) {
  constexpr FrameRate kRates[] = {{24000, 1001}, {25, 1}, {30000, 1001}, {60000, 1001}, {25, 2}};
  Dice dice(seed);
  const FrameRate rate = kRates[dice.between(0, 4)];
  const int frames = dice.between(12, 120);
  Case c = random_case(dice, rate, frames, 1, dice.between(1, 5));
  c.options.step = dice.between(1, 12) * 50ms;
  c.options.beam = dice.one_in(2) ? 1 : dice.between(2, 16);
  return c;
}

/// The rules of `c` that `message` names, without the one at position `dropped` among them. Counts them in `named`.
Rules named_rules(const Case& c, const std::string& message, int dropped, int& named) {
  named = 0;
  const auto keep = [&](const std::string& typed) {
    const bool found = message.find(typed + " ") != std::string::npos || message.find(typed + ",") != std::string::npos;
    return found && named++ != dropped;
  };
  const auto keep_length = [&](std::string_view option, Time length) {
    return keep(fmt::format("{} {}", option, to_seconds(length))) ? length : 0s;
  };
  Rules rules{.min_shot = keep_length("`min_shot`", c.rules.min_shot),
              .wide_opening = keep_length("`wide_opening`", c.rules.wide_opening),
              .wide_ending = keep_length("`wide_ending`", c.rules.wide_ending)};
  if (c.rules.max_shot && keep_length("`max_shot`", *c.rules.max_shot) > 0s) rules.max_shot = c.rules.max_shot;
  for (const CameraRange& pin : c.rules.pins) {
    if (keep("`pins` " + format_camera_range(pin))) rules.pins.push_back(pin);
  }
  for (const CameraRange& ban : c.rules.bans) {
    if (keep("`bans` " + format_camera_range(ban))) rules.bans.push_back(ban);
  }
  return rules;
}

TEST(DirectorProperty, EqualsExhaustiveSearchWithAndWithoutMemory) {
  constexpr int kUnit = 5;
  int compared = 0;
  for (int seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    const int units = dice.between(4, 8);
    Case c = random_case(dice, dice.one_in(2) ? FrameRate{10, 1} : FrameRate{5, 1}, units, kUnit, dice.between(2, 3));
    c.options.step = c.rate.time_of(kUnit);
    c.options.beam = 1'000'000;
    const Reference reference(c);
    const double best = reference.best_score(kUnit);
    if (best == kNoEdit || reference.has_range_without_footage()) continue;
    ASSERT_NEAR(reference.score(c.direct(), kUnit), best, 1e-9) << "seed " << seed;
    ++compared;
  }
  EXPECT_GT(compared, 150);
}

TEST(DirectorProperty, ShotsTileAndObeyEveryRuleOrNoEditExists) {
  int edited = 0, refused = 0;
  for (int seed = 0; seed < 800; ++seed) {
    SCOPED_TRACE(seed);
    const Case c = random_rough_case(seed);
    const Reference reference(c);
    if (!reference.has_edit() || reference.has_range_without_footage()) {
      ASSERT_THROW(std::ignore = c.direct(), Error);
      ASSERT_THROW(check_rules(c.shoot, {c.rate, {{0, c.frames}}, c.rules}), Error);
      ++refused;
      continue;
    }
    const Edit edit{.shoot = c.shoot, .rate = c.rate, .shots = c.direct()};
    ASSERT_NO_THROW(validate(edit));
    std::vector<int> shown;
    const Shot* previous = nullptr;
    for (const Shot& shot : edit.shots) {
      ASSERT_TRUE(reference.is_valid_shot(shot.camera, shot.shoot));
      ASSERT_FALSE(previous && previous->camera == shot.camera && previous->shoot.end == shot.shoot.begin);
      ASSERT_FALSE(shot.reason.empty());
      for (int64_t frame = shot.shoot.begin; frame < shot.shoot.end; ++frame) shown.push_back(static_cast<int>(frame));
      previous = &shot;
    }
    ASSERT_EQ(shown, reference.kept_frames());
    ++edited;
  }
  EXPECT_GT(edited, 300);
  EXPECT_GT(refused, 100);
}

TEST(DirectorProperty, ARefusalNamesRulesThatConflictAndNoOthers) {
  int checked = 0;
  for (int seed = 0; seed < 300; ++seed) {
    const Case c = random_rough_case(seed);
    if (Reference(c).has_range_without_footage()) continue;
    try {
      check_rules(c.shoot, {c.rate, {{0, c.frames}}, c.rules});
    } catch (const Error& error) {
      Case fewer = c;
      for (int dropped = -1, named = 0; dropped < named; ++dropped) {
        fewer.rules = named_rules(c, error.what(), dropped, named);
        ASSERT_EQ(Reference(fewer).has_edit(), dropped >= 0) << "seed " << seed << ": " << error.what();
      }
      ++checked;
    }
  }
  EXPECT_GT(checked, 50);
}

}  // namespace
}  // namespace sav
