#include "ingest/sync/split_recordings.h"

#include <array>
#include <functional>
#include <set>

#include <fmt/format.h>

#include "ingest/sync/cross_correlation.h"
#include "ingest/sync/sound_sync.h"
#include "ingest/sync/sync.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

/// Two readings of timecode, each in whole frames, differ from the truth by up to this.
constexpr Time kTimecodeSlack = 100ms;
/// Over a longer stop, a camera's timecode drifts from the shoot's clock by more than a frame.
constexpr Time kLongestStop = 5min;
/// Two recordings that end and begin closer than this were split without a break, and the rest is error of measurement.
constexpr Time kLeastGap = 12ms;
/// Similarity by chance stays well under the first of these, and the same sound in a noisy room above the second.
constexpr double kSameSound = 0.25, kOtherSound = 0.08;

/// From the weakest to the strongest.
enum class Evidence { kFileOrder, kCreationTime, kTimecode, kRepeatedSound };

/// A guess that a device's recording continues the one before it.
struct Continuation {
  size_t earlier = 0, later = 0;
  Time start{};  ///< Of the later, on the clock of the earlier.
  Evidence evidence = Evidence::kFileOrder;
};

/// Timecode that counts only while recording, or comes from a clock of whole seconds, shows itself where sound can
/// check it.
std::set<const Device*> with_unreliable_timecode(const TakeSet& takes) {
  std::set<const Device*> devices;
  for (size_t later = 0; later < takes.size(); ++later) {
    const std::optional<size_t> earlier = takes.previous(later);
    if (!earlier || !takes.are_together(*earlier, later)) continue;
    const std::optional<Time> start = start_by_timecode(takes.recording(*earlier), takes.recording(later));
    if (start && abs(takes.recording(*earlier).alignment->at(*start) - takes.recording(later).alignment->offset) >
                     2 * kTimecodeSlack) {
      devices.insert(&takes.device(later));
    }
  }
  return devices;
}

std::optional<Continuation> find_continuation(size_t later, const TakeSet& takes, const MatchGraph& graph,
                                              bool trusts_timecode) {
  const size_t earlier = *takes.previous(later);
  const Recording &first = takes.recording(earlier), &second = takes.recording(later);
  if (second.chapters_missing > 0) return std::nullopt;
  if (const std::optional<Time> start = graph.repeat(earlier, later))
    return Continuation{earlier, later, *start, Evidence::kRepeatedSound};
  if (const std::optional<Time> start = start_by_timecode(first, second)) {
    const Time stop = *start - first.length();
    if (stop > (trusts_timecode ? kLongestStop : 2s)) return std::nullopt;
    const bool follows = abs(stop) < kTimecodeSlack / 2;
    if (trusts_timecode) return Continuation{earlier, later, follows ? first.length() : *start, Evidence::kTimecode};
  }
  if (!first.created || !second.created || first.created == second.created)
    return Continuation{earlier, later, first.length()};
  // Some devices note when a file was begun, and some when it was closed.
  const Time apart = *second.created - *first.created;
  if (std::min(abs(apart - first.length()), abs(apart - second.length())) > 2s) return std::nullopt;
  return Continuation{earlier, later, first.length(), Evidence::kCreationTime};
}

/// How far the later recording's take must move to be where the continuation says.
Time shift_of(const Continuation& continuation, const TakeSet& takes) {
  return takes.recording(continuation.earlier).alignment->at(continuation.start) -
         takes.recording(continuation.later).alignment->offset;
}

/// Whether the recordings of the two takes that would then overlap have the sound that they should.
bool sound_agrees(const Continuation& continuation, const TakeSet& takes, const MatchGraph& graph) {
  const Time shift = shift_of(continuation, takes);
  bool confirmed = false, unconfirmed = false;
  for (const size_t own : takes.same_take(continuation.later)) {
    const TimeSpan moved{takes.recording(own).span().begin + shift, takes.recording(own).span().end + shift};
    for (const size_t other : takes.same_take(continuation.earlier)) {
      const TimeSpan span = takes.recording(other).span(), overlap = moved.overlap(span);
      if (overlap.length() < kTimecodeSlack || (own == continuation.later && other == continuation.earlier)) continue;
      if (&takes.device(own) == &takes.device(other)) {
        if (takes.previous(own) != other || !graph.repeat(other, own)) return false;
        continue;
      }
      // The other's own time there, which drift and steps have moved from the take's.
      const Time there = overlap.begin - span.begin;
      const Time start = moved.begin - span.begin - (takes.recording(other).alignment->at(there) - overlap.begin);
      const std::optional<double> similarity = graph.similarity(own, other, start);
      if (similarity && *similarity < kOtherSound && overlap.length() > 2s) return false;
      confirmed = confirmed || similarity > kSameSound;
      unconfirmed = unconfirmed || overlap.length() > 1s;
    }
  }
  if (continuation.evidence >= Evidence::kTimecode || confirmed) return true;
  // With nothing to check it against, the order of the files places a recording with sound of its own, or a short tail.
  const bool is_tail =
      takes.recording(continuation.later).length() < kFalseStart && takes.same_take(continuation.later).size() == 1;
  if (unconfirmed) return is_tail && continuation.evidence == Evidence::kCreationTime;
  const auto stands_alone = [&](size_t index) {
    return takes.same_take(index).size() > 1 ||
           (graph.is_audible(index) && takes.recording(index).length() >= kShortestToSync);
  };
  return takes.device(continuation.later).is_camera && stands_alone(continuation.earlier) &&
         (is_tail || stands_alone(continuation.later));
}

}  // namespace

std::optional<Time> start_by_timecode(const Recording& earlier, const Recording& later) {
  const std::optional<Time> first = start_of_day(earlier.first()), second = start_of_day(later.first());
  if (!first || !second || first == second) return std::nullopt;
  const Time start = *second - *first + (*second < *first ? length_of_day(earlier.first()) : Time{});
  return to_seconds(earlier.length() - start) < kMaxRepeat ? std::optional(start) : std::nullopt;
}

void join_split_recordings(TakeSet& takes, const MatchGraph& graph) {
  const std::set<const Device*> unreliable = with_unreliable_timecode(takes);
  std::vector<Continuation> candidates;
  for (size_t later = 0; later < takes.size(); ++later) {
    if (!takes.previous(later) || takes.are_together(later - 1, later)) continue;
    const std::optional<Continuation> continuation =
        find_continuation(later, takes, graph, !unreliable.contains(&takes.device(later)));
    if (continuation) candidates.push_back(*continuation);
  }
  std::ranges::stable_sort(candidates, std::greater(), &Continuation::evidence);
  for (const Continuation& continuation : candidates) {
    if (takes.are_together(continuation.earlier, continuation.later)) continue;
    // Cameras that were all stopped each seem to follow on, but they do not agree on by how much.
    const auto disagrees = [&](const Continuation& other) {
      return other.evidence >= continuation.evidence && takes.are_together(other.earlier, continuation.earlier) &&
             takes.are_together(other.later, continuation.later) &&
             abs(shift_of(other, takes) - shift_of(continuation, takes)) > kSyncTolerance;
    };
    if (std::ranges::any_of(candidates, disagrees) || !sound_agrees(continuation, takes, graph)) continue;
    constexpr std::array kExplanations{"follows on, by the order of the files", "follows on, by its creation time",
                                       "placed by its timecode after the file before",
                                       "repeats the end of the file before"};
    const Alignment& before = *takes.recording(continuation.earlier).alignment;
    for (const size_t index : {continuation.earlier, continuation.later}) {
      std::string& explanation = takes.recording(index).alignment->explanation;
      if (explanation.empty())
        explanation = index == continuation.later ? kExplanations.at(static_cast<size_t>(continuation.evidence))
                                                  : "comes before the next file";
    }
    takes.move(continuation.later, before.at(continuation.start), before.rate);
    takes.join(continuation.earlier, continuation.later);
  }
}

Refusal close_split_gaps(Device& device) {
  const Recording* previous = nullptr;
  for (Recording* recording : synced_recordings(device)) {
    Alignment& alignment = *recording->alignment;
    const Time overlap = previous != nullptr ? previous->span().end - alignment.offset : -kMaxTime;
    if (overlap > from_seconds(kMaxRepeat) || overlap >= recording->length()) {
      if (!device.is_camera) continue;
      return fmt::format(
          "{} starts {:.3f} s before {} ends, so they are not from one device; name each device's files by themselves, "
          "or pass {}, or {}",
          recording->first().path.string(), to_seconds(overlap), previous->files.back().media.path.string(),
          skip_option(*recording), offset_option(*recording, "SECONDS"));
    }
    if (overlap > -kSyncTolerance) {
      const std::optional<Time> stamped = start_by_timecode(*previous, *recording);
      const bool follows_on =
          abs(overlap) < (stamped && abs(*stamped - previous->length()) < kLeastGap ? kSyncTolerance : kLeastGap);
      if (follows_on) alignment.offset += overlap;
      if (follows_on || overlap > Time{})
        alignment.repeated = follows_on ? Time{} : from_seconds(to_seconds(overlap) / alignment.rate);
    }
    previous = recording;
  }
  return std::nullopt;
}

}  // namespace sav
