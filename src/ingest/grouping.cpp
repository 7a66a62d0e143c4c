#include "ingest/grouping.h"

#include <algorithm>
#include <map>
#include <tuple>

#include <spdlog/spdlog.h>

#include "core/files.h"
#include "ingest/cards/devices.h"
#include "ingest/cards/shoot_folder.h"
#include "ingest/casting.h"
#include "ingest/sound/sound_survey.h"
#include "ingest/sync/sync.h"
#include "sav/error.h"

namespace sav {
namespace {

/// Only such sound can show that two recordings were not made together.
bool has_telling_sound(const Recording& recording) {
  return !recording.tracks.empty() && !recording.tracks.front().is_steady();
}

/// A wildcard such as dji/* names one camera's files one by one. This joins the cameras that are single files of one
/// folder and format, numbered alike, with sound and without a role, and adds a note for each such set. It returns all
/// devices, or none if there is nothing to join.
std::vector<Device> with_numbered_files_joined(const std::vector<Device>& devices, std::vector<std::string>& notes) {
  using Kind = std::tuple<std::filesystem::path, std::string, int, int, double>;
  std::map<Kind, std::vector<const Device*>> kinds;
  for (const Device& device : devices) {
    const Recording& recording = device.recordings.front();
    const MediaInfo& media = recording.first();
    if (!device.is_camera || device.role || device.is_given_as_audio || device.source != media.path ||
        device.recordings.size() > 1)
      continue;
    if (!has_telling_sound(recording)) continue;
    const std::string pattern = without_counters(media.path);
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

struct Attempt : SyncedDevices {
  Refusal refusal;
};

Attempt attempt(const Sources& sources, const Cache& cache, const DevicesFound& on_found) {
  Attempt tried;
  tried.devices = find_devices(with_speakers_heard(sources), tried.notes);
  // Here, so that a mistyped name is refused before the slow work.
  const Adjustments adjustments = resolve_adjustments(tried.devices, sources);
  if (on_found) on_found(tried.devices);
  survey_sound(tried.devices, sources, cache);
  check_cast(tried.devices, sources);
  tried.refusal = sync_or_regroup(tried.devices, sources, adjustments, cache, tried.notes);
  return tried;
}

/// All the cameras' recordings, if the cameras have one format, and otherwise none.
std::vector<const Recording*> recordings_if_alike(const std::vector<Device>& devices) {
  const auto format_of = [](const Device& camera) {
    const MediaInfo& media = camera.recordings.front().first();
    return std::tuple(extension_of(media.path), media.video->width * media.video->height, media.video->rate);
  };
  std::vector<const Recording*> recordings;
  for (const Device& device : devices) {
    if (!device.is_camera) continue;
    if (format_of(device) != format_of(devices.front())) return {};
    for (const Recording& recording : device.recordings) recordings.push_back(&recording);
  }
  return recordings;
}

/// Whether the cameras that were found in a folder are rather one camera's recordings.
bool seem_one_camera(const Attempt& tried) {
  const std::vector<const Recording*> recordings = recordings_if_alike(tried.devices);
  if (recordings.size() < 2) return false;
  if (tried.refusal)
    return std::ranges::all_of(recordings, [](const Recording* own) { return has_telling_sound(*own); });
  std::vector<TimeSpan> spans;
  for (const Recording* recording : recordings) {
    if (recording->alignment) spans.push_back(recording->span());
  }
  std::ranges::sort(spans, {}, &TimeSpan::begin);
  // A camera that splits a recording may repeat its last seconds.
  const auto roll_together = [](TimeSpan one, TimeSpan next) {
    return one.overlap(next).length() > std::min(kFalseStart, std::min(one.length(), next.length()) / 2);
  };
  return std::ranges::adjacent_find(spans, roll_together) == spans.end();
}

Attempt attempt_folder(const ShootFolder& folder, const Cache& cache, const DevicesFound& on_found) {
  const std::string name = folder.path.string();
  const auto as_shoot = [&] { return attempt(folder.as_shoot, cache, on_found); };
  const auto as_one_camera = [&] { return attempt(folder.as_one_camera, cache, on_found); };
  if (!folder.may_be_one_camera) return as_shoot();
  if (!folder.may_be_shoot) return as_one_camera();
  if (folder.is_numbered_alike) {
    Attempt one = as_one_camera();
    if (!one.refusal) return one;
    spdlog::info("Starting again, with the videos in {} as several cameras", name);
    Attempt several = as_shoot();
    return several.refusal ? std::move(one) : std::move(several);
  }
  Attempt several = as_shoot();
  if (seem_one_camera(several)) {
    spdlog::info("Starting again, with the videos in {} as one camera's", name);
    if (Attempt one = as_one_camera(); !one.refusal) {
      one.notes.push_back(fmt::format("The videos in {} share no sound, so they are taken for one camera's", name));
      return one;
    }
  }
  const std::string remedy = fmt::format("If {} holds one camera's files, give it as `View::kExo`", name);
  const std::vector<const Recording*> alike = recordings_if_alike(several.devices);
  if (several.refusal) {
    *several.refusal += ". " + remedy;
  } else if (!alike.empty() && std::ranges::none_of(alike, &Recording::has_sound)) {
    several.notes.push_back(remedy);
  }
  return several;
}

}  // namespace

SyncedDevices group_and_sync(const Sources& sources, const Cache& cache, const DevicesFound& on_found) {
  const std::optional<ShootFolder> folder = find_shoot_folder(sources);
  Attempt tried = folder ? attempt_folder(*folder, cache, on_found) : attempt(sources, cache, on_found);
  if (tried.refusal) throw Error(*tried.refusal);
  return {std::move(tried.devices), std::move(tried.notes)};
}

}  // namespace sav
