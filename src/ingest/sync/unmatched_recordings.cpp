#include "ingest/sync/unmatched_recordings.h"

#include <map>
#include <set>

#include <fmt/ranges.h>

#include "ingest/sync/adjustments.h"
#include "ingest/sync/sync.h"

namespace sav {
namespace {

constexpr Time kAnotherDay = std::chrono::hours(8);
constexpr size_t kMostRefusalsNamed = 4;

/// The largest set of devices that share takes, directly or not.
std::set<const Device*> main_devices(const TakeSet& takes, const MatchGraph& graph) {
  std::map<const Device*, std::vector<size_t>> made_by;
  for (size_t index = 0; index < takes.size(); ++index) made_by[&takes.device(index)].push_back(index);
  std::set<const Device*> best, seen;
  std::tuple<bool, size_t, bool> best_rank;
  for (size_t first = 0; first < takes.size(); ++first) {
    if (!seen.insert(&takes.device(first)).second) continue;
    std::vector<const Device*> devices{&takes.device(first)};
    std::set<size_t> visited;
    bool has_footage = false, is_audible = false;
    for (size_t i = 0; i < devices.size(); ++i) {
      for (const size_t index : made_by[devices[i]]) {
        const Recording& recording = takes.recording(index);
        has_footage =
            has_footage || (devices[i]->is_camera && (recording.length() >= kShortestToSync || !recording.has_sound()));
        is_audible = is_audible || graph.is_audible(index);
        if (!visited.insert(takes.take_of(index)).second) continue;
        for (const size_t other : takes.same_take(index)) {
          if (seen.insert(&takes.device(other)).second) devices.push_back(&takes.device(other));
        }
      }
    }
    if (const std::tuple rank(has_footage, devices.size(), is_audible); rank > best_rank) {
      best = {devices.begin(), devices.end()};
      best_rank = rank;
    }
  }
  return best;
}

/// Timecode knows no date, so it counts only where it says that two recordings were made close together.
std::optional<Time> time_between(const Recording& a, const Recording& b) {
  if (a.created && b.created) return abs(*a.created - *b.created);
  const std::optional<Time> first = start_of_day(a.first()), second = start_of_day(b.first());
  if (!first || !second || first == second || abs(*first - *second) > std::chrono::minutes(30)) return std::nullopt;
  return abs(*first - *second);
}

class UnmatchedRecordings {
 public:
  UnmatchedRecordings(const TakeSet& takes, const MatchGraph& graph)
      : takes_(takes), graph_(graph), main_(main_devices(takes, graph)), shared_(takes.size()) {
    std::set<size_t> shared_takes;
    for (size_t index = 0; index < takes.size(); ++index) {
      shared_[index] = std::ranges::any_of(takes.same_take(index),
                                           [&](size_t other) { return &takes.device(other) != &takes.device(index); });
      if (shared_[index]) shared_takes.insert(takes.take_of(index));
    }
    has_several_takes_ = shared_takes.size() > 1;
  }

  enum class Outcome { kPlaced, kOwnTake, kLeftOut, kInDoubt };

  /// What becomes of a recording, and the reason to give if it is left out.
  [[nodiscard]] std::pair<Outcome, std::string> outcome_of(size_t own) const {
    const Device& device = takes_.device(own);
    const Recording& recording = takes_.recording(own);
    const Time length = takes_.extent(own).length();
    const std::string too_short = fmt::format("it lasts {}, too short to sync", format_time(recording.length()));
    if (!main_.contains(&device)) {
      if (recording.has_sound() && length < kShortestToSync) return {Outcome::kLeftOut, too_short};
      return {device.is_camera || device.is_given_as_audio ? Outcome::kInDoubt : Outcome::kLeftOut,
              "its sound fits no camera"};
    }
    if (shared_[own] || main_.size() == 1) return {Outcome::kPlaced, ""};
    if (!device.is_camera) return {Outcome::kLeftOut, "its sound fits no camera"};

    const std::optional<size_t> before = synced_neighbour(own, -1), after = synced_neighbour(own, 1);
    std::optional<Time> apart;
    for (const std::optional<size_t> neighbour : {before, after}) {
      const std::optional<Time> between =
          neighbour ? time_between(recording, takes_.recording(*neighbour)) : std::nullopt;
      if (between) apart = std::min(apart.value_or(Time::max()), *between);
    }
    if (apart > kAnotherDay) return {Outcome::kLeftOut, "it is from another day"};
    const bool is_unrelated = graph_.is_audible(own) && graph_.of(own).empty() && !silent_partner(own);
    const bool has_room = !before || !after || !takes_.are_together(*before, *after);
    if (is_unrelated && has_room && length >= kShortestToSync &&
        (has_several_takes_ || (apart && length >= kFalseStart))) {
      return {Outcome::kOwnTake, ""};
    }
    if (length < (silent_partner(own) ? kShortestToSync : kFalseStart)) return {Outcome::kLeftOut, too_short};
    return {is_unrelated ? Outcome::kLeftOut : Outcome::kInDoubt, "its sound fits no other device"};
  }

  [[nodiscard]] std::string doubt_about(size_t own, size_t reference) const {
    if (!takes_.recording(own).has_sound()) return "it has no sound";
    if (!graph_.is_audible(own)) return "its sound is silence or a steady tone";
    if (const std::optional<size_t> partner = silent_partner(own)) {
      return fmt::format("it may belong with {}, which has only silence to compare it with",
                         takes_.recording(*partner).label);
    }
    const auto& matches = graph_.of(own);
    for (const auto& [other, match] : matches) {
      if (match.verdict != MatchVerdict::kPartial) continue;
      return fmt::format("only {} of {} stretches fit {}, {:.3f} s after its start", match.agreeing, match.stretches,
                         takes_.recording(other).label, match.offset);
    }
    for (const auto& [other, match] : matches) {
      if (match.verdict == MatchVerdict::kRepeats)
        return fmt::format("its sound repeats, and fits {} in several places", takes_.recording(other).label);
    }
    return fmt::format(
        fmt::runtime(graph_.is_audible(reference) ? "its sound has nothing in common with {} or what is synced to that"
                                                  : "{} has no sound to compare it with"),
        takes_.recording(reference).label);
  }

 private:
  /// A recording without usable sound that rolls while this one's device has nothing synced, next to it in the order.
  [[nodiscard]] std::optional<size_t> silent_partner(size_t own) const {
    const std::optional<size_t> before = synced_neighbour(own, -1), after = synced_neighbour(own, 1);
    for (const std::optional<size_t> neighbour : {before, after}) {
      if (!neighbour) continue;
      TimeSpan room{Time::min(), Time::max()};
      if (before && takes_.are_together(*before, *neighbour)) room.begin = takes_.recording(*before).span().end;
      if (after && takes_.are_together(*after, *neighbour)) room.end = takes_.recording(*after).span().begin;
      for (const size_t other : takes_.same_take(*neighbour)) {
        const TimeSpan both = room.overlap(takes_.recording(other).span());
        if (!graph_.is_audible(other) && both.length() >= kShortestToSync) return other;
      }
    }
    return std::nullopt;
  }

  /// The device's nearest recording, earlier or later, that shares a take with another device.
  [[nodiscard]] std::optional<size_t> synced_neighbour(size_t own, int direction) const {
    for (size_t i = own + direction; i < takes_.size() && &takes_.device(i) == &takes_.device(own); i += direction) {
      if (shared_[i]) return i;
    }
    return std::nullopt;
  }

  const TakeSet& takes_;
  const MatchGraph& graph_;
  std::set<const Device*> main_;
  std::vector<bool> shared_;  ///< By recording: whether another device is in its take.
  bool has_several_takes_ = false;
};

std::string describe_refusal(const std::vector<size_t>& doubtful, const UnmatchedRecordings& unmatched,
                             const TakeSet& takes, size_t reference) {
  std::vector<std::string> doubts, offsets, skips;
  for (const size_t own : std::span(doubtful).first(std::min(kMostRefusalsNamed, doubtful.size()))) {
    const Recording& recording = takes.recording(own);
    doubts.push_back(fmt::format("{}: {}", recording.first().path.string(), unmatched.doubt_about(own, reference)));
    offsets.push_back(offset_option(recording, "SECONDS"));
    skips.push_back(skip_option(recording));
  }
  if (doubtful.size() > kMostRefusalsNamed)
    doubts.push_back(fmt::format("and {} more", doubtful.size() - kMostRefusalsNamed));
  bool timecodes = true;
  for (size_t index = 0; index < takes.size(); ++index)
    timecodes = timecodes && start_of_day(takes.recording(index).first());
  return fmt::format(
      "cannot sync {}. Pass {}, with how long after {} it starts (negative if before){}{}; or `sync` none if all "
      "devices start at the same instant",
      fmt::join(doubts, "; "), fmt::join(offsets, " "), takes.recording(reference).first().path.filename().string(),
      fmt::format("; or {} to leave it out", fmt::join(skips, " ")),
      timecodes ? "; or `sync` timecode if the devices were jammed" : "");
}

}  // namespace

Refusal resolve_unmatched(TakeSet& takes, const MatchGraph& graph, const ReferenceFinder& reference_among,
                          std::vector<std::string>& notes) {
  const UnmatchedRecordings unmatched(takes, graph);
  std::vector<size_t> doubtful, left_out;
  std::vector<bool> sure(takes.size());
  for (size_t own = 0; own < takes.size(); ++own) {
    const Recording& recording = takes.recording(own);
    const auto [outcome, reason] = unmatched.outcome_of(own);
    sure[own] = outcome != UnmatchedRecordings::Outcome::kInDoubt;
    if (outcome == UnmatchedRecordings::Outcome::kInDoubt) doubtful.push_back(own);
    if (outcome == UnmatchedRecordings::Outcome::kOwnTake) {
      notes.push_back(
          fmt::format("{} shares no sound with another device, so it is a take of its own; {} would leave it out",
                      recording.label, skip_option(recording)));
    }
    if (outcome == UnmatchedRecordings::Outcome::kLeftOut) {
      left_out.push_back(own);
      notes.push_back(fmt::format("Left out {}: {}; if it was recorded with the rest, {} would place it",
                                  recording.first().path.string(), reason, offset_option(recording, "SECONDS")));
    }
  }
  if (!doubtful.empty()) return describe_refusal(doubtful, unmatched, takes, reference_among(sure));
  for (const size_t own : left_out) takes.remove(own);
  return std::nullopt;
}

}  // namespace sav
