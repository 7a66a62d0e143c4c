#include "ingest/ingest.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <regex>
#include <string>
#include <tuple>
#include <vector>

#include <fmt/format.h>

#include "core/fail.h"
#include "core/files.h"
#include "ingest/cards/devices.h"
#include "ingest/cards/shoot_folder.h"
#include "ingest/casting.h"
#include "ingest/device_clips.h"
#include "ingest/recording.h"
#include "ingest/sound/sound_choice.h"
#include "ingest/sound/sound_survey.h"
#include "ingest/sync/sync.h"
#include "timeline/frame_grid.h"

namespace sav {
namespace {

/// A wildcard such as dji/* names one camera's files one by one. This joins the cameras that are single files of one
/// folder and format, numbered alike, with sound and without a role, and adds a note for each such set. It returns all
/// devices, or none if there is nothing to join.
std::vector<Device> with_numbered_files_joined(const std::vector<Device>& devices, std::vector<std::string>& notes) {
  static const std::regex counter("[0-9]{4,}");
  using Kind = std::tuple<std::filesystem::path, std::string, int, int, double>;
  std::map<Kind, std::vector<const Device*>> kinds;
  for (const Device& device : devices) {
    const Recording& recording = device.recordings.front();
    const MediaInfo& media = recording.first();
    if (!device.is_camera || device.role || device.is_given_as_audio || device.source != media.path ||
        device.recordings.size() > 1)
      continue;
    if (recording.tracks.empty() || recording.tracks.front().is_steady()) continue;
    const std::string pattern = std::regex_replace(media.path.filename().string(), counter, "#");
    kinds[{media.path.parent_path(), pattern, media.video->width, media.video->height, media.video->rate.fps()}]
        .push_back(&device);
  }
  std::map<const Device*, const std::vector<const Device*>*> sets;
  for (auto& [kind, set] : kinds) {
    std::ranges::sort(set, {}, &Device::source);
    for (const Device* device : set) {
      if (set.size() > 1) sets[device] = &set;
    }
  }
  if (sets.empty()) return {};

  std::vector<Device> joined;
  for (const Device& device : devices) {
    const auto set = sets.find(&device);
    if (set != sets.end() && set->second->front() != &device) continue;
    Device& camera = joined.emplace_back(device);
    if (set == sets.end()) continue;
    camera.recordings.clear();
    for (const Device* file : *set->second) camera.recordings.push_back(file->recordings.front());
    notes.push_back(fmt::format("{} to {} were not made at the same time, so they are taken for one camera's files",
                                device.source.filename().string(), set->second->back()->source.filename().string()));
  }
  return joined;
}

/// Numbered files of one folder are cameras of their own if they can be synced so, and otherwise one camera's
/// recordings. The second attempt finds the fingerprints and matches of the first in the cache.
Refusal sync_or_regroup(std::vector<Device>& devices, const Sources& sources, const Adjustments& adjustments,
                        const Cache& cache, std::vector<std::string>& notes) {
  std::vector<std::string> added;
  if (Refusal refusal = synchronise(devices, sources.sync, adjustments, cache, added)) {
    added.clear();
    std::vector<Device> joined =
        sources.sync == Sync::kAuto ? with_numbered_files_joined(devices, added) : std::vector<Device>();
    if (joined.empty() || synchronise(joined, sources.sync, resolve_adjustments(joined, sources), cache, added))
      return refusal;
    devices = std::move(joined);
  }
  std::ranges::move(added, std::back_inserter(notes));
  return std::nullopt;
}

struct SyncedDevices {
  std::vector<Device> devices;
  std::vector<std::string> notes;
  Refusal refusal;
};

SyncedDevices find_and_sync(const Sources& sources, const Cache& cache, const VideosFound& on_found) {
  SyncedDevices synced;
  synced.devices = find_devices(with_speakers_heard(sources), synced.notes);
  // Here, so that a mistyped name is refused before the slow work.
  const Adjustments adjustments = resolve_adjustments(synced.devices, sources);
  std::vector<MediaInfo> videos;
  for (const auto& [device, recording] : all_recordings(synced.devices)) {
    if (device->is_camera) std::ranges::transform(recording->files, std::back_inserter(videos), &Clip::media);
  }
  if (on_found) on_found(videos);
  survey_sound(synced.devices, sources, cache);
  check_cast(synced.devices, sources);
  synced.refusal = sync_or_regroup(synced.devices, sources, adjustments, cache, synced.notes);
  return synced;
}

/// Whether these could be one camera's recordings. Only their sound can show that they were not made together.
bool could_be_one_camera(const std::vector<Device>& devices) {
  const auto has_telling_sound = [](const Recording& recording) {
    return !recording.tracks.empty() && !recording.tracks.front().is_steady();
  };
  const auto format_of = [](const Device& device) {
    const MediaInfo& media = device.recordings.front().first();
    return std::tuple(extension_of(media.path), media.video->width * media.video->height, media.video->rate);
  };
  return std::ranges::all_of(devices, [&](const Device& device) {
    return device.is_camera && !device.role && format_of(device) == format_of(devices.front()) &&
           std::ranges::all_of(device.recordings, has_telling_sound);
  });
}

/// A folder holds a shoot or one camera's files. The names say which to try first, and sync decides.
SyncedDevices find_and_sync(const ShootFolder& folder, const Sources& whole, const Cache& cache,
                            const VideosFound& on_found) {
  if (folder.looks_like_one_camera) {
    SyncedDevices one = find_and_sync(whole, cache, on_found);
    if (!one.refusal) return one;
    SyncedDevices several = find_and_sync(folder.opened, cache, on_found);
    return several.refusal ? std::move(one) : std::move(several);
  }
  SyncedDevices several = find_and_sync(folder.opened, cache, on_found);
  if (!several.refusal) return several;
  if (could_be_one_camera(several.devices)) {
    if (SyncedDevices one = find_and_sync(whole, cache, on_found); !one.refusal) {
      one.notes.push_back(fmt::format("The videos in {} share no sound, so they are taken for one camera's files",
                                      folder.path.string()));
      return one;
    }
  }
  *several.refusal +=
      fmt::format(". If {} holds one camera's files, give it as `View::kExo` or `View::kEgo`", folder.path.string());
  return several;
}

/// Makes the shoot's clock run at the rate of the device's longest synced recording, whose sound then needs no cuts for
/// drift.
void use_clock_of(std::vector<Device>& devices, const Device& device) {
  const auto placed_length = [](const Recording& recording) {
    return recording.alignment ? recording.length() : Time{};
  };
  const double rate = std::ranges::max_element(device.recordings, {}, placed_length)->alignment->rate;
  for (const auto& [owner, recording] : all_recordings(devices)) {
    if (!recording->alignment) continue;
    Alignment& alignment = *recording->alignment;
    alignment.convert({}, 1 / rate);
    // The device's other recordings differ only by the error of measurement.
    if (owner == &device && std::abs(alignment.rate - 1) * to_seconds(recording->length()) < 0.005) alignment.rate = 1;
  }
}

/// Moves the zero of the shoot's clock to the start of the earliest camera, and returns the shift.
Time start_with_first_camera(Footage& footage) {
  Time earliest = Time::max();
  for (const SyncedCamera& camera : footage.cameras) earliest = std::min(earliest, camera.clips.front().span().begin);
  shift_clips(footage, -earliest);
  return -earliest;
}

/// For Footage::narration_clocks: the first microphone, or else the cameras with the most sound.
std::vector<std::filesystem::path> narration_clocks(const std::vector<Device>& devices) {
  // Each device's first recording with sound, and the length of all that have sound.
  std::map<const Device*, std::pair<const Recording*, Time>> sounding;
  const bool any_given = std::ranges::any_of(devices, &Device::is_given_as_audio);
  for (const Device& device : devices) {
    auto& [first, length] = sounding[&device];
    for (const Recording& recording : device.recordings) {
      if (!recording.alignment || recording.tracks.empty()) continue;
      if (first == nullptr || recording.alignment->offset < first->alignment->offset) first = &recording;
      length += recording.length();
    }
    if (first != nullptr && (any_given ? device.is_given_as_audio : !device.is_camera)) return {first->first().path};
  }
  std::vector<std::filesystem::path> files;
  Time longest{};
  for (const auto& [device, sound] : sounding) longest = std::max(longest, sound.second);
  for (const auto& [device, sound] : sounding) {
    if (sound.first != nullptr && longest - sound.second <= kEqualLengths) files.push_back(sound.first->first().path);
  }
  return files;
}

/// If all the sound uses one channel, states it once in `sound_channel`, where a user can change it.
void hoist_common_channel(Footage& footage) {
  if (footage.sound.empty()) return;
  const std::optional<int> channel = footage.sound.front().track.channel;
  if (std::ranges::any_of(footage.sound, [&](const Clip& clip) { return clip.track.channel != channel; })) return;
  footage.sound_channel = channel;
  for (Clip& clip : footage.sound) clip.track.channel.reset();
}

}  // namespace

Footage ingest(const Sources& sources, const Cache& cache, const VideosFound& on_found) {
  const std::optional<ShootFolder> folder = find_shoot_folder(sources);
  auto [devices, notes, refusal] =
      folder ? find_and_sync(*folder, sources, cache, on_found) : find_and_sync(sources, cache, on_found);
  if (refusal) throw Error(*refusal);
  Footage footage{.notes = std::move(notes)};
  const std::vector<RankedTrack> tracks = rank_tracks(devices);
  if (!tracks.empty()) use_clock_of(devices, *tracks.front().owner.device);

  for (const Device& device : devices) {
    if (!device.is_camera) {
      std::ranges::move(recorders_of(device), std::back_inserter(footage.recorders));
    } else if (std::vector<Clip> clips = camera_clips(device); !clips.empty()) {
      footage.cameras.push_back({device.name, device.role, std::move(clips)});
    }
  }
  if (footage.cameras.empty()) fail("no camera is left; place one with `offsets` NAME=SECONDS, or pass `sync` none");
  hold_frames_under_sound(devices, footage.cameras);
  footage.sound = choose_sound(tracks);
  hoist_common_channel(footage);
  const Time shift = start_with_first_camera(footage);
  footage.cast = find_cast(devices, footage, sources, shift);
  footage.narration_clocks = narration_clocks(devices);
  return footage;
}

}  // namespace sav
