#include "ingest/sound_sync.h"

#include <cmath>
#include <set>

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/text.h"
#include "ingest/adjustments.h"
#include "ingest/clock_fit.h"
#include "ingest/sound_links.h"
#include "ingest/sound_search.h"
#include "ingest/sync.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

/// A recording this short that fits nowhere is a false start, if its device has others.
constexpr Time kFalseStart = 10s;
/// Places that differ by more than this contradict each other. Less can be the distance between microphones.
constexpr Time kContradiction = 60ms;

/// A recording's place as derived from another's.
struct Link {
  size_t own = 0, other = 0;
  SoundMatch match;
};

std::string basis_of(const SoundMatch& match, const DeviceRecording& other) {
  const bool high = match.agreeing >= 5 && match.margin >= 1.5 && match.steps.empty() && match.residual < kLeastStep;
  return fmt::format("confidence {}: {} of {} stretches fit {} within {:.1f} ms, margin {:.1f}", high ? "high" : "fair",
                     match.agreeing, match.stretches, other.label, 1000 * match.residual, match.margin);
}

class SoundSync {
 public:
  SoundSync(const std::vector<Member>& members, const IngestCache& cache) : members_(members), links_(members, cache) {
    for (size_t i = 0; i < members.size(); ++i) (at(i).place ? typed_ : open_).push_back(i);
  }

  void run(bool trust_lengths) {
    if (trust_lengths && place_together()) return;
    reference_ = choose_reference();
    at(reference_).place = Place{.basis = "the reference"};
    std::vector<size_t> anchors{reference_};
    grow(anchors);
    // Typed offsets come second, since they are rough and know no drift.
    anchors.insert(anchors.end(), typed_.begin(), typed_.end());
    grow(anchors);
    settle_the_rest();
    for (const Link& link : used_) warn_of_clock(link);
    for (const size_t own : anchors) check_against_others(own, anchors);
  }

 private:
  [[nodiscard]] DeviceRecording& at(size_t member) const { return *members_[member].recording; }

  [[nodiscard]] bool is_too_short(size_t member) const {
    return at(member).has_sound() && at(member).length() < kShortestToSync;
  }

  /// Equal lengths mark exports of a synced timeline: they are silent, or share one soundtrack, or have sound that
  /// starts together. Where all have sound that matches, the sound decides as usual.
  bool place_together() {
    constexpr double kSameSound = 0.8;
    const auto [shortest, longest] = std::ranges::minmax(open_, {}, [&](size_t i) { return at(i).length(); });
    std::set<const Device*> devices;
    for (const size_t i : open_) devices.insert(members_[i].device);
    if (open_.size() < 2 || devices.size() < open_.size()) return false;
    if (at(longest).length() - at(shortest).length() > kEqualLengths) return false;
    if (group_of(open_.front()).size() == open_.size()) return false;
    std::optional<size_t> heard;
    for (const size_t own : open_) {
      if (links_.print(own) == nullptr) continue;
      if (heard) {
        const SoundMatch match = links_.between(own, *heard);
        const bool together = match.verdict == Verdict::kMatched
                                  ? std::abs(match.offset) < to_seconds(kContradiction)
                                  : likeness_in_place(*links_.print(own), *links_.print(*heard)) > kSameSound;
        if (!together) return false;
      } else {
        heard = own;
      }
    }
    for (const size_t own : open_) at(own).place = Place{};
    const bool silent = std::ranges::none_of(open_, [&](size_t i) { return at(i).has_sound(); });
    spdlog::info("The files are equally long and {}, so they are taken as already in sync",
                 silent ? "silent" : "their sound gives no other answer");
    return true;
  }

  /// The recordings without a typed offset that sound ties to `member`, directly or not.
  [[nodiscard]] std::vector<size_t> group_of(size_t member) const {
    std::vector<size_t> group{member};
    for (size_t i = 0; i < group.size(); ++i) {
      for (const size_t next : open_) {
        const bool is_new = std::ranges::count(group, next) == 0;
        if (is_new && links_.between(next, group[i]).verdict == Verdict::kMatched) group.push_back(next);
      }
    }
    return group;
  }

  /// Typed offsets count from the first recording. Without any, the first of the largest group serves, so that the
  /// odd ones out are those that are refused; it is the first that remains once they have offsets.
  [[nodiscard]] size_t choose_reference() const {
    return std::ranges::max(open_, {}, [&](size_t i) {
      if (!typed_.empty()) return std::tuple(!is_too_short(i), size_t{0}, false);
      return std::tuple(!is_too_short(i), group_of(i).size(), links_.print(i) != nullptr);
    });
  }

  [[nodiscard]] Place place_by(const Link& link) const {
    const Place& base = *at(link.other).place;
    // Finer than this is noise, which would keep copies of one soundtrack from starting exactly together.
    using Grain = std::chrono::duration<int64_t, std::ratio<1, 20'000>>;
    const Time offset = std::chrono::round<Grain>(from_seconds(link.match.offset));
    return {base.at(offset), base.rate * link.match.rate, basis_of(link.match, at(link.other))};
  }

  /// Adds recordings to `placed` one at a time, always by the match with the most evidence.
  void grow(std::vector<size_t>& placed) {
    while (true) {
      Link best;
      for (const size_t own : open_) {
        if (at(own).place) continue;
        for (const size_t other : placed) {
          const SoundMatch match = links_.between(own, other);
          if (match.verdict == Verdict::kMatched && match.agreeing > best.match.agreeing) best = {own, other, match};
        }
      }
      if (best.match.verdict != Verdict::kMatched) return;
      at(best.own).place = place_by(best);
      placed.push_back(best.own);
      used_.push_back(best);
    }
  }

  [[nodiscard]] std::string doubt_about(size_t own) const {
    if (!at(own).has_sound()) return "it has no sound";
    if (links_.print(own) == nullptr) return "its sound is silence or a steady tone";
    Link best;
    bool compared = false;
    for (size_t other = 0; other < members_.size(); ++other) {
      if (!at(other).place) continue;
      compared = compared || links_.print(other) != nullptr;
      const SoundMatch match = links_.between(own, other);
      if (match.verdict > best.match.verdict) best = {own, other, match};
    }
    if (best.match.verdict == Verdict::kPartial) {
      return fmt::format("only {} of {} stretches fit {}, at an offset of {:.3f}", best.match.agreeing,
                         best.match.stretches, at(best.other).label, to_seconds(place_by(best).offset));
    }
    if (best.match.verdict == Verdict::kRepeats) {
      return fmt::format("its sound repeats, and fits {} in several places", at(best.other).label);
    }
    return fmt::format(fmt::runtime(compared ? "its sound has nothing in common with {} or what is synced to that"
                                             : "{} has no sound to compare it with"),
                       at(reference_).label);
  }

  void settle_the_rest() const {
    std::vector<std::string> doubts, offsets, skips;
    for (const size_t own : open_) {
      const DeviceRecording& recording = at(own);
      if (recording.place) continue;
      const std::vector<DeviceRecording>& siblings = members_[own].device->recordings;
      const bool has_others =
          std::ranges::any_of(siblings, [](const DeviceRecording& r) { return r.place.has_value(); });
      if (is_too_short(own) || (has_others && recording.length() < kFalseStart)) {
        spdlog::warn("{} lasts {}, too short to sync, and is skipped; {} would place it",
                     recording.first().path.string(), format_time(recording.length()),
                     offset_option(recording, "SECONDS"));
        continue;
      }
      doubts.push_back(fmt::format("{}: {}", recording.first().path.string(), doubt_about(own)));
      offsets.push_back(offset_option(recording, "SECONDS"));
      if (siblings.size() > 1) skips.push_back(skip_option(recording));
    }
    if (doubts.empty()) return;
    const bool timecodes =
        std::ranges::all_of(members_, [](const Member& m) { return start_of_day(m.recording->first()).has_value(); });
    fail(
        "cannot sync {}. Pass {}, with how long after {} it starts (negative if before){}{}; or --sync none if all "
        "devices start at the same instant",
        fmt::join(doubts, "; "), fmt::join(offsets, " "), at(reference_).first().path.filename().string(),
        skips.empty() ? "" : fmt::format("; or {} to leave it out", fmt::join(skips, " ")),
        timecodes ? "; or --sync timecode if the devices were jammed" : "");
  }

  void warn_of_clock(const Link& link) const {
    constexpr size_t kMostNamed = 5;
    const DeviceRecording &own = at(link.own), &other = at(link.other);
    const SoundMatch& match = link.match;
    std::vector<std::string> steps;
    for (const ClockStep& step : std::span(match.steps).first(std::min(kMostNamed, match.steps.size()))) {
      steps.push_back(fmt::format("{:+.0f} ms near {} (at {} in {})", 1000 * step.size,
                                  format_time(from_seconds(step.time)), format_time(from_seconds(step.other_time)),
                                  other.label));
    }
    if (!steps.empty()) {
      spdlog::warn(
          "the clock of {} makes {} against {}: {}. One of them lost or gained time there, and only the longest "
          "part is in sync; cut the faulty file at the step, and give a folder of the parts",
          own.first().path.string(), counted(std::ssize(match.steps), "step"), other.label, fmt::join(steps, ", "));
    }
    if (match.residual > kLeastStep) {
      spdlog::warn("the clock of {} wanders by {:.0f} ms against {}; check the lips at several places",
                   own.first().path.string(), 1000 * match.residual, other.label);
    }
    // Common clocks differ by up to 100 ppm, which is a frame in five minutes.
    constexpr double kFar = 300, kBriefOverlap = 60;
    if (match.span < kBriefOverlap && to_seconds(std::min(own.length(), other.length())) > kFar) {
      spdlog::warn(
          "{} shares only {} of sound with {}, too little to be sure of its drift; check the lips far from there",
          own.first().path.string(), format_time(from_seconds(match.span)), other.label);
    }
  }

  /// Matches that placed nothing are a check on those that did, and on typed offsets.
  void check_against_others(size_t own, const std::vector<size_t>& placed) const {
    const bool typed = std::ranges::count(typed_, own) > 0;
    for (const size_t other : placed) {
      if (other == own) return;
      const Link link{own, other, links_.between(own, other)};
      if (link.match.verdict != Verdict::kMatched || !link.match.steps.empty()) continue;
      const Place heard = place_by(link);
      // At the middle of the overlap, where the match is surest.
      const Time before = from_seconds(link.match.offset);
      const TimeSpan overlap = TimeSpan{{}, at(own).length()}.overlap({-before, at(other).length() - before});
      const Time middle = typed ? Time{} : overlap.begin + overlap.length() / 2;
      if (abs(heard.at(middle) - at(own).place->at(middle)) <= kContradiction) continue;
      spdlog::warn("{} is placed at {:.3f} s, but by the sound of {} it would start at {:.3f} s; check its sync",
                   at(own).first().path.string(), to_seconds(at(own).place->offset), at(other).label,
                   to_seconds(heard.offset));
      return;
    }
  }

  const std::vector<Member>& members_;
  SoundLinks links_;
  std::vector<size_t> typed_, open_;  ///< Those that came with a place, and those that did not.
  size_t reference_ = 0;
  std::vector<Link> used_;
};

}  // namespace

void sync_by_sound(const std::vector<Member>& members, bool trust_lengths, const IngestCache& cache) {
  SoundSync(members, cache).run(trust_lengths);
}

void require_one_device(const std::vector<Member>& members, const IngestCache& cache) {
  const SoundLinks links(members, cache);
  for (size_t own = 0; own < members.size(); ++own) {
    for (size_t other = own + 1; other < members.size(); ++other) {
      if (links.between(own, other).verdict != Verdict::kMatched) continue;
      fail(
          "{} and {} hold the same sound, so they are not from one camera; name each camera's file or folder by itself",
          members[own].recording->first().path.string(), members[other].recording->first().path.string());
    }
  }
}

}  // namespace sav
