#include "ingest/sync.h"

#include <functional>
#include <set>

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "ingest/equal_lengths.h"
#include "ingest/follow_on.h"
#include "ingest/sound_sync.h"
#include "ingest/strays.h"
#include "ingest/take_order.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

bool lacks_place(const Member& member) { return !member.recording->place; }

/// Each device starts at zero, and each of its recordings where the one before ended. `links` may be null.
void place_end_to_end(const std::vector<Member>& members, const SoundLinks* links, std::vector<std::string>& notes) {
  const bool one_device = members.front().device == members.back().device;
  for (size_t i = 0; i < members.size(); ++i) {
    DeviceRecording& recording = *members[i].recording;
    if (!recording.place && (i == 0 || members[i - 1].device != members[i].device)) recording.place = Place{};
    if (recording.place) continue;
    const DeviceRecording& previous = *members[i - 1].recording;
    // All of a recording's chapters but the last are about equally long.
    const Time hole = previous.files.back().media.duration * recording.chapters_missing;
    std::optional<Time> start = links != nullptr ? links->repeat(i - 1, i) : std::nullopt;
    if (!start) start = start_by_timecode(previous, recording);
    const bool repeats = start && *start < previous.length() - 50ms;
    recording.place = Place{previous.place->at(repeats ? *start : previous.length() + hole)};
    if (!one_device && !(start && *start < previous.length() + 50ms)) {
      notes.push_back(fmt::format("Nothing says when {} starts, so it is put {} after the end of {}; {} would place it",
                                  recording.label, format_time(hole),
                                  previous.files.back().media.path.filename().string(),
                                  offset_option(recording, "SECONDS")));
    }
  }
}

void require_one_device(const std::vector<Member>& members, const SoundLinks& links) {
  for (size_t own = 0; own < members.size(); ++own) {
    for (const auto& [other, match] : links.of(own)) {
      if (other < own || match.verdict != Verdict::kMatched || (other == own + 1 && links.repeat(own, other))) continue;
      fail(
          "{} and {} hold the same sound, so they are not from one camera; name each camera's file or folder by itself",
          members[own].recording->first().path.string(), members[other].recording->first().path.string());
    }
  }
}

/// The first device's first recording that sound ties to another of `open`, or else its first that is long enough to
/// try.
size_t reference_among(const std::vector<bool>& open, const TakeSet& takes, const SoundLinks& links) {
  std::vector<size_t> candidates;
  for (size_t member = 0; member < takes.size(); ++member) {
    if (open[member]) candidates.push_back(member);
  }
  const auto is_too_short = [&](size_t i) {
    return takes.recording(i).has_sound() && takes.recording(i).length() < kShortestToSync;
  };
  if (!std::ranges::all_of(candidates, is_too_short)) std::erase_if(candidates, is_too_short);
  for (const size_t member : candidates) {
    if (&takes.device(member) != &takes.device(candidates.front())) break;
    if (tied_to(member, open, links).size() > 1) return member;
  }
  return candidates.empty() ? 0 : candidates.front();
}

void place_by_sound(const std::vector<Member>& members, bool trust_lengths, const IngestCache& cache,
                    std::vector<std::string>& notes) {
  const SoundLinks links(members, cache);
  TakeSet takes(members);
  std::vector<bool> open(members.size());
  std::transform(members.begin(), members.end(), open.begin(), lacks_place);
  if (trust_lengths) place_equal_lengths(takes, open, links, cache, notes);
  size_t reference = reference_among(open, takes, links);
  if (!takes.is_placed(reference)) start_take(takes, tied_to(reference, open, links), links);
  grow_take(takes, reference, open, links);
  // Typed offsets come second, since they are rough and know no drift.
  takes.move(reference, {}, 1);
  for (size_t member = 0; member < members.size(); ++member) {
    if (!open[member]) takes.add(member, reference, *members[member].recording->place);
  }
  grow_take(takes, reference, open, links);
  for (size_t member = 0; member < members.size(); ++member) {
    if (!takes.is_placed(member)) start_take(takes, tied_to(member, open, links), links);
  }
  join_following(takes, links);

  const auto reference_for = [&](std::vector<bool> sure) {
    for (size_t member = 0; member < members.size(); ++member) sure[member] = sure[member] && open[member];
    return std::ranges::count(open, false) > 0 ? reference : reference_among(sure, takes, links);
  };
  settle_strays(takes, links, reference_for, notes);
  if (const size_t count = lay_in_order(takes); count > 1) {
    notes.push_back(
        fmt::format("The shoot has {} takes that share no sound; each is synced by itself, and they follow in the "
                    "order of the files",
                    count));
  }
  if (!takes.is_placed(reference)) reference = std::ranges::find_if_not(members, lacks_place) - members.begin();
  takes.move(reference, {}, 1);
  if (std::string& basis = takes.recording(reference).place->basis; !basis.empty() && !basis.starts_with("confidence"))
    basis = "the reference";
  std::ranges::move(review_sync(takes, links), std::back_inserter(notes));
}

void place_by_timecode(std::vector<Member> members) {
  std::erase_if(members, std::not_fn(lacks_place));
  const DeviceRecording& reference = *members.front().recording;
  if (members.size() == 1) {
    members.front().recording->place = Place{.basis = "the reference"};
    return;
  }
  std::set<int64_t> day_minutes;
  for (const auto& [device, recording] : members) {
    const MediaInfo& media = recording->first();
    const std::optional<Time> start = start_of_day(media);
    if (!start) {
      const DeviceRecording& other = *members[recording == &reference ? 1 : 0].recording;
      fail_in(media.path, "has no timecode; pass {}, with how long after {} it starts, or --sync audio",
              offset_option(*recording, "SECONDS"), other.first().path.filename().string());
    }
    recording->place = Place{*start, 1, "by timecode"};
    if (media.video) day_minutes.insert(std::chrono::round<std::chrono::minutes>(length_of_day(media)).count());
  }
  if (day_minutes.size() > 1) {
    spdlog::warn(
        "some cameras count non-drop timecode at an NTSC rate, which loses 3.6 s an hour against the others' "
        "timecode; check the sync, or pass --sync audio");
  }
  const auto start_of = [](const Member& member) -> Time& { return member.recording->place->offset; };
  const Time latest = start_of(std::ranges::max(members, {}, start_of));
  for (const Member& member : members) {
    const Time day = length_of_day(member.recording->first());
    if (latest - start_of(member) > day / 2) start_of(member) += day;  // It began after midnight.
  }
  const Time zero = reference.place->offset;
  for (const Member& member : members) start_of(member) -= zero;
}

void report(const Member& member, bool with_drift) {
  const Place& place = *member.recording->place;
  for (const Clip& file : member.recording->files) {
    const std::string name = file.media.path.filename();
    const bool is_first = &file == member.recording->files.data();
    const bool named_alike = file.media.path.stem() == member.device->name;
    spdlog::info("Synced {}: offset {:+.3f} s, {}{}", named_alike ? name : member.device->name + " " + name,
                 to_seconds(place.at(file.offset)),
                 with_drift ? fmt::format("drift {:+.1f} ppm, ", 1e6 * (place.rate - 1)) : "",
                 is_first ? place.basis : "follows on from the file before");
  }
}

}  // namespace

std::optional<Time> start_of_day(const MediaInfo& media) {
  if (media.video && media.video->timecode) return media.video->rate.time_of(media.video->timecode->frame);
  if (!media.audio || !media.audio->start_sample) return std::nullopt;
  return from_seconds(static_cast<double>(*media.audio->start_sample) / media.audio->sample_rate);
}

Time length_of_day(const MediaInfo& media) {
  if (!media.video || !media.video->timecode) return 24h;
  return media.video->rate.time_of(frames_per_day(media.video->rate, media.video->timecode->drop_frame));
}

std::vector<std::string> synchronise(std::vector<Device>& devices, Sync method, const Adjustments& adjustments,
                                     const IngestCache& cache) {
  const std::vector<Member> members = members_of(devices);
  for (const auto& [device, recording] : members) {
    const auto typed = adjustments.starts.find(recording);
    if (typed != adjustments.starts.end()) recording->place = Place{typed->second, 1, "as typed"};
  }
  std::vector<std::string> notes;
  const bool by_sound = method == Sync::kAuto || method == Sync::kAudio;
  if (method == Sync::kNone || members.size() == 1) {
    place_end_to_end(members, nullptr, notes);
  } else if (by_sound && devices.size() == 1) {
    const SoundLinks links(members, cache);
    require_one_device(members, links);
    place_end_to_end(members, &links, notes);
  } else if (std::ranges::any_of(members, lacks_place)) {
    if (by_sound) place_by_sound(members, method == Sync::kAuto, cache, notes);
    if (!by_sound) place_by_timecode(members);
  }
  for (const Member& member : members) {
    if (lacks_place(member)) continue;
    Place& place = *member.recording->place;
    if (const auto nudge = adjustments.nudges.find(member.recording); nudge != adjustments.nudges.end()) {
      place.offset += nudge->second;
      place.basis += fmt::format("{}nudged by {:+.3f} s", place.basis.empty() ? "" : "; ", to_seconds(nudge->second));
    }
    if (!place.basis.empty()) report(member, by_sound);
  }
  return notes;
}

}  // namespace sav
