#include "director/frame_rules.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/whole_frames.h"
#include "director/camera_range.h"
#include "timeline/camera_names.h"
#include "timeline/shot_clock.h"

namespace sav {
namespace {

using Kind = FrameRule::Kind;

/// The option as typed, once its value is known to be a length.
std::string typed_length(std::string_view option, Time length) {
  std::string typed = fmt::format("{} {}", option, to_seconds(length));
  if (length < Time{0} || length > kMaxTime) fail("{}: use 0 to {:g} seconds", typed, to_seconds(kMaxTime));
  return typed;
}

FrameRule camera_rule(Kind kind, std::string_view option, const CameraRange& range, const Coverage& coverage) {
  FrameRule rule{kind, fmt::format("{} {}", option, format_camera_range(range))};
  rule.camera = find_camera(coverage.shoot, range.camera, rule.typed);
  if (range.span.begin < Time{0} || range.span.end > kMaxTime) {
    fail("{}: use times from 0 to {}", rule.typed, format_time(kMaxTime));
  }
  rule.span = coverage.rate.nearest_frames(range.span);
  if (rule.span.empty()) fail("{} holds no frame; make it end at least a frame after it begins", rule.typed);

  // A camera may have started before the clock's zero, and a range from the start includes that.
  const FrameSpan extent{coverage.covered.front().begin, coverage.covered.back().end};
  if (range.span.begin == Time{0}) rule.span.begin = std::min<int64_t>(extent.begin, 0);
  if (range.span.end == kMaxTime) rule.span.end = std::max(extent.end, rule.span.end);
  if (std::ranges::all_of(coverage.covered, [&](FrameSpan span) { return span.overlap(rule.span).empty(); })) {
    fail("{}: no camera is rolling then; choose a range with footage, between {} and {}", rule.typed,
         format_time(coverage.rate.time_of(extent.begin)), format_time(coverage.rate.time_of(extent.end)));
  }
  return rule;
}

int64_t played_length(const Coverage& coverage, FrameSpan stretch) {
  return finished_length({.shoot = stretch, .speed = coverage.speed_at(stretch.begin)});
}

/// The frame of the shoot that is shown at `position` of the finished video, or the end of the last stretch.
int64_t shoot_frame(const Coverage& coverage, int64_t position) {
  for (const FrameSpan stretch : coverage.stretches) {
    if (position < played_length(coverage, stretch)) {
      return shoot_frame_at({.shoot = stretch, .speed = coverage.speed_at(stretch.begin)},
                            std::max<int64_t>(position, 0));
    }
    position -= played_length(coverage, stretch);
  }
  return coverage.stretches.back().end;
}

FrameRule wide_rule(Kind kind, std::string_view option, Time length, const Coverage& coverage) {
  FrameRule rule{kind, typed_length(option, length)};
  const std::vector<Camera>& cameras = coverage.shoot.cameras;
  if (std::ranges::find(cameras, View::kExo, &Camera::view) == cameras.end()) {
    fail("{} needs a wide camera, and the shoot has none; name one with `View::kExo`, or drop the rule", rule.typed);
  }
  int64_t total = 0;
  for (const FrameSpan stretch : coverage.stretches) total += played_length(coverage, stretch);
  const int64_t frames = frames_at_least(length, coverage.rate);
  const FrameSpan finished = kind == Kind::kWideOpening ? FrameSpan{0, frames} : FrameSpan{total - frames, total};
  rule.span = {shoot_frame(coverage, finished.begin), shoot_frame(coverage, finished.end)};
  return rule;
}

void add_shot_lengths(const Rules& rules, FrameRate rate, std::vector<FrameRule>& out) {
  FrameRule min{Kind::kMinShot, typed_length("`min_shot`", rules.min_shot)};
  min.length = frames_at_least(rules.min_shot, rate);
  out.push_back(min);
  if (!rules.max_shot) return;

  FrameRule max{Kind::kMaxShot, typed_length("`max_shot`", *rules.max_shot)};
  max.length = frames_at_most(*rules.max_shot, rate);
  if (max.length < 1) fail("{} is shorter than a frame; raise it, or leave it out for no limit", max.typed);
  if (rules.min_shot > *rules.max_shot) {
    fail("{} is longer than {}; lower the first or raise the second", min.typed, max.typed);
  }
  if (min.length > max.length) {
    fail("no whole number of frames at {} a second lies between {} and {}; move them further apart",
         format_frame_rate(rate), min.typed, max.typed);
  }
  out.push_back(max);
}

/// Whether `rule` keeps the camera off the screen during its span.
bool forbids(const FrameRule& rule, const Camera& camera, const Shoot& shoot) {
  if (rule.kind == Kind::kPin) return camera.name != shoot.cameras[rule.camera].name;
  if (rule.kind == Kind::kBan) return camera.name == shoot.cameras[rule.camera].name;
  return camera.view == View::kEgo;
}

}  // namespace

std::vector<FrameRule> to_frame_rules(const Coverage& coverage, const Rules& rules) {
  if (!std::isfinite(rules.close_up_bias)) {
    fail("`close_up_bias` {}: use a finite number, such as 0.5 or -1", rules.close_up_bias);
  }
  std::vector<FrameRule> out;
  out.reserve(rules.pins.size() + rules.bans.size());
  for (const CameraRange& pin : rules.pins) out.push_back(camera_rule(Kind::kPin, "`pins`", pin, coverage));
  for (const CameraRange& ban : rules.bans) out.push_back(camera_rule(Kind::kBan, "`bans`", ban, coverage));
  if (rules.wide_opening != Time{0}) {
    out.push_back(wide_rule(Kind::kWideOpening, "`wide_opening`", rules.wide_opening, coverage));
  }
  if (rules.wide_ending != Time{0}) {
    out.push_back(wide_rule(Kind::kWideEnding, "`wide_ending`", rules.wide_ending, coverage));
  }
  add_shot_lengths(rules, coverage.rate, out);
  return out;
}

Stretch constrain(const Coverage& coverage, FrameSpan frames, std::span<const FrameRule> rules) {
  Stretch stretch{.frames = frames, .max_shot = frames.length()};
  for (const FrameSet& rolling : coverage.rolling) {
    FrameSet& allowed = stretch.allowed.emplace_back();
    for (const FrameSpan span : rolling) {
      const FrameSpan part = span.overlap(frames);
      if (part.empty()) continue;
      allowed.push_back(part);
      stretch.edges.insert(stretch.edges.end(), {part.begin, part.end});
    }
  }
  const double speed = coverage.speed_at(frames.begin);
  for (const FrameRule& rule : rules) {
    if (rule.kind == Kind::kMinShot)
      stretch.min_shot = std::clamp<int64_t>(std::ceil(rule.length * speed), 1, frames.length());
    if (rule.kind == Kind::kMaxShot) stretch.max_shot = std::max<int64_t>(rule.length * speed, 1);
    const FrameSpan part = rule.span.overlap(frames);
    if (part.empty()) continue;
    stretch.edges.insert(stretch.edges.end(), {part.begin, part.end});
    for (int camera = 0; camera < coverage.camera_count(); ++camera) {
      if (forbids(rule, coverage.shoot.cameras[camera], coverage.shoot)) {
        stretch.allowed[camera] = without(stretch.allowed[camera], {part});
      }
    }
  }
  return stretch;
}

}  // namespace sav
