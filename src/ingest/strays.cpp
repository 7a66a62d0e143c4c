#include "ingest/strays.h"

#include <map>
#include <set>

#include <fmt/ranges.h>

#include "core/fail.h"
#include "ingest/adjustments.h"
#include "ingest/sync.h"

namespace sav {
namespace {

constexpr Time kAnotherDay = std::chrono::hours(8);
constexpr size_t kMostRefusalsNamed = 4;

/// The largest set of devices that share takes, directly or not.
std::set<const Device*> main_devices(const TakeSet& takes, const SoundLinks& links) {
  std::map<const Device*, std::vector<size_t>> made_by;
  for (size_t member = 0; member < takes.size(); ++member) made_by[&takes.device(member)].push_back(member);
  std::set<const Device*> best, seen;
  std::tuple<bool, size_t, bool> best_rank;
  for (size_t first = 0; first < takes.size(); ++first) {
    if (!seen.insert(&takes.device(first)).second) continue;
    std::vector<const Device*> devices{&takes.device(first)};
    std::set<size_t> visited;
    bool has_footage = false, is_audible = false;
    for (size_t i = 0; i < devices.size(); ++i) {
      for (const size_t member : made_by[devices[i]]) {
        const DeviceRecording& recording = takes.recording(member);
        has_footage =
            has_footage || (devices[i]->is_camera && (recording.length() >= kShortestToSync || !recording.has_sound()));
        is_audible = is_audible || links.is_audible(member);
        if (!visited.insert(takes.take_of(member)).second) continue;
        for (const size_t other : takes.with(member)) {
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
std::optional<Time> time_between(const DeviceRecording& a, const DeviceRecording& b) {
  if (a.created && b.created) return abs(*a.created - *b.created);
  const std::optional<Time> first = start_of_day(a.first()), second = start_of_day(b.first());
  if (!first || !second || first == second || abs(*first - *second) > std::chrono::minutes(30)) return std::nullopt;
  return abs(*first - *second);
}

class Strays {
 public:
  Strays(const TakeSet& takes, const SoundLinks& links)
      : takes_(takes), links_(links), main_(main_devices(takes, links)), shared_(takes.size()) {
    std::set<size_t> shared_takes;
    for (size_t member = 0; member < takes.size(); ++member) {
      shared_[member] = std::ranges::any_of(
          takes.with(member), [&](size_t other) { return &takes.device(other) != &takes.device(member); });
      if (shared_[member]) shared_takes.insert(takes.take_of(member));
    }
    has_several_takes_ = shared_takes.size() > 1;
  }

  enum class Fate { kPlaced, kOwnTake, kLeftOut, kInDoubt };

  /// The reason is that for leaving it out.
  [[nodiscard]] std::pair<Fate, std::string> fate_of(size_t own) const {
    const Device& device = takes_.device(own);
    const DeviceRecording& recording = takes_.recording(own);
    const Time length = takes_.extent(own).length();
    const std::string too_short = fmt::format("it lasts {}, too short to sync", format_time(recording.length()));
    if (!main_.contains(&device)) {
      if (recording.has_sound() && length < kShortestToSync) return {Fate::kLeftOut, too_short};
      return {device.is_camera || device.is_soundtrack ? Fate::kInDoubt : Fate::kLeftOut, "its sound fits no camera"};
    }
    if (shared_[own] || main_.size() == 1) return {Fate::kPlaced, ""};
    if (!device.is_camera) return {Fate::kLeftOut, "its sound fits no camera"};

    const std::optional<size_t> before = synced_neighbour(own, -1), after = synced_neighbour(own, 1);
    std::optional<Time> apart;
    for (const std::optional<size_t> neighbour : {before, after}) {
      const std::optional<Time> between =
          neighbour ? time_between(recording, takes_.recording(*neighbour)) : std::nullopt;
      if (between) apart = std::min(apart.value_or(Time::max()), *between);
    }
    if (apart > kAnotherDay) return {Fate::kLeftOut, "it is from another day"};
    const bool is_unrelated = links_.is_audible(own) && links_.of(own).empty() && !mute_partner(own);
    const bool has_room = !before || !after || !takes_.are_together(*before, *after);
    if (is_unrelated && has_room && length >= kShortestToSync &&
        (has_several_takes_ || (apart && length >= kFalseStart))) {
      return {Fate::kOwnTake, ""};
    }
    if (length < (mute_partner(own) ? kShortestToSync : kFalseStart)) return {Fate::kLeftOut, too_short};
    return {is_unrelated ? Fate::kLeftOut : Fate::kInDoubt, "its sound fits no other device"};
  }

  [[nodiscard]] std::string doubt_about(size_t own, size_t reference) const {
    if (!takes_.recording(own).has_sound()) return "it has no sound";
    if (!links_.is_audible(own)) return "its sound is silence or a steady tone";
    if (const std::optional<size_t> partner = mute_partner(own)) {
      return fmt::format("it may belong with {}, which has only silence to compare it with",
                         takes_.recording(*partner).label);
    }
    const auto& matches = links_.of(own);
    for (const auto& [other, match] : matches) {
      if (match.verdict != Verdict::kPartial) continue;
      return fmt::format("only {} of {} stretches fit {}, {:.3f} s after its start", match.agreeing, match.stretches,
                         takes_.recording(other).label, match.offset);
    }
    for (const auto& [other, match] : matches) {
      if (match.verdict == Verdict::kRepeats)
        return fmt::format("its sound repeats, and fits {} in several places", takes_.recording(other).label);
    }
    return fmt::format(
        fmt::runtime(links_.is_audible(reference) ? "its sound has nothing in common with {} or what is synced to that"
                                                  : "{} has no sound to compare it with"),
        takes_.recording(reference).label);
  }

 private:
  /// A recording without usable sound that rolls while this one's device has nothing synced, next to it in the order.
  [[nodiscard]] std::optional<size_t> mute_partner(size_t own) const {
    const std::optional<size_t> before = synced_neighbour(own, -1), after = synced_neighbour(own, 1);
    for (const std::optional<size_t> neighbour : {before, after}) {
      if (!neighbour) continue;
      TimeSpan room{Time::min(), Time::max()};
      if (before && takes_.are_together(*before, *neighbour)) room.begin = takes_.recording(*before).span().end;
      if (after && takes_.are_together(*after, *neighbour)) room.end = takes_.recording(*after).span().begin;
      for (const size_t other : takes_.with(*neighbour)) {
        const TimeSpan both = room.overlap(takes_.recording(other).span());
        if (!links_.is_audible(other) && both.length() >= kShortestToSync) return other;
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
  const SoundLinks& links_;
  std::set<const Device*> main_;
  std::vector<bool> shared_;  ///< By recording: whether another device is in its take.
  bool has_several_takes_ = false;
};

[[noreturn]] void refuse(const std::vector<size_t>& doubtful, const Strays& strays, const TakeSet& takes,
                         size_t reference) {
  std::vector<std::string> doubts, offsets, skips;
  for (const size_t own : std::span(doubtful).first(std::min(kMostRefusalsNamed, doubtful.size()))) {
    const DeviceRecording& recording = takes.recording(own);
    doubts.push_back(fmt::format("{}: {}", recording.first().path.string(), strays.doubt_about(own, reference)));
    offsets.push_back(offset_option(recording, "SECONDS"));
    if (takes.device(own).recordings.size() > 1) skips.push_back(skip_option(recording));
  }
  if (doubtful.size() > kMostRefusalsNamed)
    doubts.push_back(fmt::format("and {} more", doubtful.size() - kMostRefusalsNamed));
  bool timecodes = true;
  for (size_t member = 0; member < takes.size(); ++member)
    timecodes = timecodes && start_of_day(takes.recording(member).first());
  fail(
      "cannot sync {}. Pass {}, with how long after {} it starts (negative if before){}{}; or --sync none if all "
      "devices start at the same instant",
      fmt::join(doubts, "; "), fmt::join(offsets, " "), takes.recording(reference).first().path.filename().string(),
      skips.empty() ? "" : fmt::format("; or {} to leave it out", fmt::join(skips, " ")),
      timecodes ? "; or --sync timecode if the devices were jammed" : "");
}

}  // namespace

void settle_strays(TakeSet& takes, const SoundLinks& links, const ReferenceFinder& reference_among,
                   std::vector<std::string>& notes) {
  const Strays strays(takes, links);
  std::vector<size_t> doubtful, left_out;
  std::vector<bool> sure(takes.size());
  for (size_t own = 0; own < takes.size(); ++own) {
    const DeviceRecording& recording = takes.recording(own);
    const auto [fate, reason] = strays.fate_of(own);
    sure[own] = fate != Strays::Fate::kInDoubt;
    if (fate == Strays::Fate::kInDoubt) doubtful.push_back(own);
    if (fate == Strays::Fate::kOwnTake) {
      notes.push_back(
          fmt::format("{} shares no sound with another device, so it is a take of its own; {} would leave it out",
                      recording.label, skip_option(recording)));
    }
    if (fate == Strays::Fate::kLeftOut) {
      left_out.push_back(own);
      notes.push_back(fmt::format("Left out {}: {}; {} would place it", recording.first().path.string(), reason,
                                  offset_option(recording, "SECONDS")));
    }
  }
  if (!doubtful.empty()) refuse(doubtful, strays, takes, reference_among(sure));
  for (const size_t own : left_out) takes.remove(own);
}

}  // namespace sav
