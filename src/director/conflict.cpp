#include "director/conflict.h"

#include <algorithm>
#include <bit>
#include <string>

#include <fmt/ranges.h>

#include "core/fail.h"
#include "core/interrupt.h"
#include "director/grid.h"

namespace sav {
namespace {

bool can_be_met(const Coverage& coverage, FrameSpan frames, const std::vector<FrameRule>& rules) {
  throw_if_interrupted();
  const Stretch stretch = constrain(coverage, frames, rules);
  // A coarse grid settles most cases at a fraction of the cost, but only every frame can prove a conflict.
  const Grid coarse =
      regular_grid(stretch, coverage.rate, std::chrono::milliseconds(500), Rhythm({}, {}, coverage.rate));
  return Feasibility(stretch, coarse).has_edit() || Feasibility(stretch, every_frame(stretch)).has_edit();
}

/// Drops every rule that the conflict does not need: in large groups first, so that hundreds of pins take few trials.
std::vector<FrameRule> minimal_conflict(const Coverage& coverage, FrameSpan frames, std::vector<FrameRule> rules) {
  for (auto group = static_cast<ptrdiff_t>(std::bit_floor(rules.size())); group > 0; group /= 2) {
    for (ptrdiff_t first = 0; first < std::ssize(rules);) {
      std::vector<FrameRule> rest = rules;
      rest.erase(rest.begin() + first, rest.begin() + std::min(first + group, std::ssize(rest)));
      if (can_be_met(coverage, frames, rest)) {
        first += group;
      } else {
        rules = std::move(rest);
      }
    }
  }
  return rules;
}

/// The first frame that no edit can show, working forwards. That is the backward pass over the mirror image.
int64_t dead_end(Stretch stretch) {
  const auto mirror = [](FrameSpan& span) { span = {-span.end, -span.begin}; };
  const int64_t last_frame = stretch.frames.end - 1;
  mirror(stretch.frames);
  for (FrameSet& allowed : stretch.allowed) {
    std::ranges::reverse(allowed);
    std::ranges::for_each(allowed, mirror);
  }
  return std::min(-Feasibility(stretch, every_frame(stretch)).earliest_reached(), last_frame);
}

std::string remedy(FrameRule::Kind kind) {
  switch (kind) {
    case FrameRule::Kind::kPin:
      return "shorten or move a pin";
    case FrameRule::Kind::kBan:
      return "shorten or drop a ban";
    case FrameRule::Kind::kWideOpening:
      return "shorten or drop `wide_opening`";
    case FrameRule::Kind::kWideEnding:
      return "shorten or drop `wide_ending`";
    case FrameRule::Kind::kMinShot:
      return "lower `min_shot`";
    case FrameRule::Kind::kMaxShot:
      return "raise or drop `max_shot`";
  }
  return {};
}

/// "a", "a and b", "a, b and c".
std::string listed(const std::vector<std::string>& items) {
  if (items.size() == 1) return items.front();
  return fmt::format("{} and {}", fmt::join(items.begin(), items.end() - 1, ", "), items.back());
}

/// The footage's part in a conflict; empty if every camera rolls.
std::string rolling_clause(const Coverage& coverage, int64_t frame) {
  std::vector<std::string> names;
  for (const int camera : coverage.rolling_at(frame)) {
    const std::string& name = coverage.shoot.cameras[camera].name;
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  if (names.size() == 1) return fmt::format(", where only {} is rolling", names.front());
  return std::ssize(coverage.rolling_at(frame)) < coverage.camera_count()
             ? fmt::format(", where only {} are rolling", listed(names))
             : "";
}

}  // namespace

void refuse_conflicts(const Coverage& coverage, const std::vector<FrameRule>& rules) {
  for (const FrameSpan frames : coverage.stretches) {
    if (can_be_met(coverage, frames, rules)) continue;
    const std::vector<FrameRule> conflict = minimal_conflict(coverage, frames, rules);
    std::vector<std::string> typed, remedies;
    for (const FrameRule& rule : conflict) {
      typed.push_back(rule.typed);
      if (remedies.empty() || remedies.back() != remedy(rule.kind)) remedies.push_back(remedy(rule.kind));
    }
    const int64_t frame = dead_end(constrain(coverage, frames, conflict));
    fail("{} cannot be met{} at {}{}; {}", listed(typed), conflict.size() > 1 ? " together" : "",
         format_time(coverage.rate.time_of(frame)), rolling_clause(coverage, frame), fmt::join(remedies, ", or "));
  }
}

}  // namespace sav
