#include "ingest/sync.h"

#include <functional>
#include <set>

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "ingest/sound_sync.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

/// Files that a camera split without a break can seem to overlap by this much, through the padding of their sound.
constexpr Time kMaxOverlap = 100ms;
/// A shorter gap between two recordings is an error of measurement.
constexpr Time kLeastGap = 2ms;

/// In the order in which they are preferred as the reference: wide cameras, other cameras, the recorder.
std::vector<Member> members_of(std::vector<Device>& devices) {
  std::vector<Member> members;
  for (Device& device : devices) {
    for (DeviceRecording& recording : device.recordings) members.push_back({&device, &recording});
  }
  std::ranges::stable_partition(members, [](const Member& member) { return member.device->view == View::kExo; });
  return members;
}

bool lacks_place(const Member& member) { return !member.recording->place; }

/// Each device starts at zero, and each of its recordings where the one before ended.
void place_end_to_end(std::vector<Device>& devices) {
  for (Device& device : devices) {
    const DeviceRecording* previous = nullptr;
    for (DeviceRecording& recording : device.recordings) {
      if (!recording.place && previous == nullptr) recording.place = Place{};
      if (!recording.place) {
        // All of a recording's chapters but the last are about equally long.
        const Time hole = previous->files.back().media.duration * recording.chapters_missing;
        recording.place = Place{previous->place->at(previous->length()) + hole};
        if (devices.size() > 1) {
          spdlog::warn("nothing says when {} starts, so it is put {} after the end of {}; {} would place it",
                       recording.first().path.string(), format_time(hole),
                       previous->files.back().media.path.filename().string(), offset_option(recording, "SECONDS"));
        }
      }
      previous = &recording;
    }
  }
}

Time length_of_day(const MediaInfo& media) {
  if (!media.video || !media.video->timecode) return 24h;
  return media.video->rate.time_of(frames_per_day(media.video->rate, media.video->timecode->drop_frame));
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

void synchronise(std::vector<Device>& devices, Sync method, const Adjustments& adjustments, const IngestCache& cache) {
  const std::vector<Member> members = members_of(devices);
  for (const auto& [device, recording] : members) {
    const auto typed = adjustments.starts.find(recording);
    if (typed != adjustments.starts.end()) recording->place = Place{typed->second, 1, "as typed"};
  }
  const bool by_sound = method == Sync::kAuto || method == Sync::kAudio;
  if (by_sound && devices.size() == 1 && members.size() > 1) require_one_device(members, cache);
  if (method == Sync::kNone || (by_sound && devices.size() == 1)) {
    place_end_to_end(devices);
  } else if (std::ranges::any_of(members, lacks_place)) {
    if (by_sound) sync_by_sound(members, method == Sync::kAuto, cache);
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
}

std::vector<Clip> clips_of(const Device& device) {
  std::vector<const DeviceRecording*> placed;
  for (const DeviceRecording& recording : device.recordings) {
    if (recording.place) placed.push_back(&recording);
  }
  std::ranges::stable_sort(placed, {}, [](const DeviceRecording* recording) { return recording->place->offset; });
  std::vector<Clip> clips;
  for (const DeviceRecording* recording : placed) {
    Time start = recording->place->offset;
    if (!clips.empty()) {
      const Time overlap = clips.back().span().end - start;
      const std::string earlier = clips.back().media.path, later = recording->first().path;
      if (overlap > kMaxOverlap) {
        fail(
            "{} starts {:.3f} s before {} ends, so they are not from one device; name each device's files by "
            "themselves, or pass {}, or {}",
            later, to_seconds(overlap), earlier, skip_option(*recording), offset_option(*recording, "SECONDS"));
      }
      if (overlap > kMaxOverlap / 10) {
        spdlog::warn("{} is moved {:.0f} ms later, to where {} ends", later, 1000 * to_seconds(overlap), earlier);
      }
      if (overlap > -kLeastGap) start += overlap;
    }
    for (const Clip& file : recording->files) {
      clips.push_back({file.media, start, recording->place->rate});
      start = clips.back().span().end;
    }
  }
  return clips;
}

}  // namespace sav
