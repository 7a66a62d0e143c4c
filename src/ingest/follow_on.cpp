#include "ingest/follow_on.h"

#include <array>
#include <functional>
#include <set>

#include "ingest/sound_search.h"
#include "ingest/sound_sync.h"
#include "ingest/sync.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

/// Two readings of timecode, each in whole frames, differ from the truth by up to this.
constexpr Time kTimecodeSlack = 100ms;
/// Over a longer stop, a camera's timecode drifts from the shoot's clock by more than a frame.
constexpr Time kLongestStop = 5min;
/// Likeness by chance stays well under the first of these, and the same sound in a noisy room above the second.
constexpr double kSameSound = 0.25, kOtherSound = 0.08;

/// From the weakest to the strongest.
enum class Evidence { kFileOrder, kCreationTime, kTimecode, kRepeatedSound };

struct Link {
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
    if (start &&
        abs(takes.recording(*earlier).place->at(*start) - takes.recording(later).place->offset) > 2 * kTimecodeSlack) {
      devices.insert(&takes.device(later));
    }
  }
  return devices;
}

std::optional<Link> link_to(size_t later, const TakeSet& takes, const SoundLinks& links, bool trusts_timecode) {
  const size_t earlier = *takes.previous(later);
  const DeviceRecording &first = takes.recording(earlier), &second = takes.recording(later);
  if (second.chapters_missing > 0) return std::nullopt;
  if (const std::optional<Time> start = links.repeat(earlier, later))
    return Link{earlier, later, *start, Evidence::kRepeatedSound};
  if (const std::optional<Time> start = start_by_timecode(first, second)) {
    const Time stop = *start - first.length();
    if (stop > (trusts_timecode ? kLongestStop : 2s)) return std::nullopt;
    const bool follows = abs(stop) < kTimecodeSlack / 2;
    if (trusts_timecode) return Link{earlier, later, follows ? first.length() : *start, Evidence::kTimecode};
  }
  if (!first.created || !second.created || first.created == second.created) return Link{earlier, later, first.length()};
  // Some devices note when a file was begun, and some when it was closed.
  const Time apart = *second.created - *first.created;
  if (std::min(abs(apart - first.length()), abs(apart - second.length())) > 2s) return std::nullopt;
  return Link{earlier, later, first.length(), Evidence::kCreationTime};
}

/// How far the later recording's take must move to be where the link says.
Time shift_of(const Link& link, const TakeSet& takes) {
  return takes.recording(link.earlier).place->at(link.start) - takes.recording(link.later).place->offset;
}

/// Whether the recordings of the two takes that would then overlap have the sound that they should.
bool sound_agrees(const Link& link, const TakeSet& takes, const SoundLinks& links) {
  const Time shift = shift_of(link, takes);
  bool confirmed = false, unconfirmed = false;
  for (const size_t own : takes.with(link.later)) {
    const TimeSpan moved{takes.recording(own).span().begin + shift, takes.recording(own).span().end + shift};
    for (const size_t other : takes.with(link.earlier)) {
      const TimeSpan span = takes.recording(other).span(), overlap = moved.overlap(span);
      if (overlap.length() < kTimecodeSlack || (own == link.later && other == link.earlier)) continue;
      if (&takes.device(own) == &takes.device(other)) {
        if (takes.previous(own) != other || !links.repeat(other, own)) return false;
        continue;
      }
      // The other's own time there, which drift and steps have moved from the take's.
      const Time there = overlap.begin - span.begin;
      const Time start = moved.begin - span.begin - (takes.recording(other).place->at(there) - overlap.begin);
      const std::optional<double> likeness = links.likeness(own, other, start);
      if (likeness && *likeness < kOtherSound && overlap.length() > 2s) return false;
      confirmed = confirmed || likeness > kSameSound;
      unconfirmed = unconfirmed || overlap.length() > 1s;
    }
  }
  if (link.evidence >= Evidence::kTimecode || confirmed) return true;
  // With nothing to check it against, the order of the files places a recording with sound of its own, or a short tail.
  const bool is_tail = takes.recording(link.later).length() < kFalseStart && takes.with(link.later).size() == 1;
  if (unconfirmed) return is_tail && link.evidence == Evidence::kCreationTime;
  const auto stands_alone = [&](size_t member) {
    return takes.with(member).size() > 1 ||
           (links.is_audible(member) && takes.recording(member).length() >= kShortestToSync);
  };
  return takes.device(link.later).is_camera && stands_alone(link.earlier) && (is_tail || stands_alone(link.later));
}

}  // namespace

std::optional<Time> start_by_timecode(const DeviceRecording& earlier, const DeviceRecording& later) {
  const std::optional<Time> first = start_of_day(earlier.first()), second = start_of_day(later.first());
  if (!first || !second || first == second) return std::nullopt;
  const Time start = *second - *first + (*second < *first ? length_of_day(earlier.first()) : Time{});
  return to_seconds(earlier.length() - start) < kMaxRepeat ? std::optional(start) : std::nullopt;
}

void join_following(TakeSet& takes, const SoundLinks& links) {
  const std::set<const Device*> unreliable = with_unreliable_timecode(takes);
  std::vector<Link> candidates;
  for (size_t later = 0; later < takes.size(); ++later) {
    if (!takes.previous(later) || takes.are_together(later - 1, later)) continue;
    const std::optional<Link> link = link_to(later, takes, links, !unreliable.contains(&takes.device(later)));
    if (link) candidates.push_back(*link);
  }
  std::ranges::stable_sort(candidates, std::greater(), &Link::evidence);
  for (const Link& link : candidates) {
    if (takes.are_together(link.earlier, link.later)) continue;
    // Cameras that were all stopped each seem to follow on, but they do not agree on by how much.
    const auto disagrees = [&](const Link& other) {
      return other.evidence >= link.evidence && takes.are_together(other.earlier, link.earlier) &&
             takes.are_together(other.later, link.later) &&
             abs(shift_of(other, takes) - shift_of(link, takes)) > kContradiction;
    };
    if (std::ranges::any_of(candidates, disagrees) || !sound_agrees(link, takes, links)) continue;
    constexpr std::array kBases{"follows on, by the order of the files", "follows on, by its creation time",
                                "placed by its timecode after the file before", "repeats the end of the file before"};
    const Place& before = *takes.recording(link.earlier).place;
    for (const size_t member : {link.earlier, link.later}) {
      std::string& basis = takes.recording(member).place->basis;
      if (basis.empty())
        basis = member == link.later ? kBases.at(static_cast<size_t>(link.evidence)) : "comes before the next file";
    }
    takes.move(link.later, before.at(link.start), before.rate);
    takes.join(link.earlier, link.later);
  }
}

}  // namespace sav
