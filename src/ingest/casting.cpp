#include "ingest/casting.h"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "ingest/cards/card_files.h"
#include "ingest/cards/listings.h"
#include "ingest/sound/turns.h"
#include "timeline/camera_names.h"

namespace sav {
namespace {

std::string typed(const Speaker& speaker) {
  return fmt::format("`speakers` {}={}{}", speaker.camera, speaker.sound,
                     speaker.channel ? fmt::format(":{}", *speaker.channel + 1) : "");
}

/// A speaker's microphone during one recording.
struct SpeakerTrack {
  const Recording* recording = nullptr;
  const TrackLevels* levels = nullptr;
};

/// The channels of a recording that `name` stands for: all for its device, and those of one input for a file.
std::vector<const TrackLevels*> named_channels(const Device& device, const Recording& recording,
                                               const std::string& name) {
  const auto is_named = [&](const Clip& file) { return names_file(name, file.media.path); };
  const bool is_device = name == device.name || (fs::is_directory(device.source) && names_file(name, device.source));
  std::vector<const TrackLevels*> channels;
  for (const TrackLevels& channel : recording.channels) {
    if (is_device || std::ranges::any_of(recording.input(channel.input), is_named)) channels.push_back(&channel);
  }
  return channels;
}

/// Never empty.
std::vector<SpeakerTrack> tracks_of(const std::vector<Device>& devices, const Speaker& speaker) {
  std::vector<SpeakerTrack> tracks;
  std::set<std::string> owners;
  int most_channels = 0;
  for (const Device& device : devices) {
    for (const Recording& recording : device.recordings) {
      const std::vector<const TrackLevels*> channels = named_channels(device, recording, speaker.sound);
      if (channels.empty()) continue;
      owners.insert(device.name);
      most_channels = std::max(most_channels, static_cast<int>(channels.size()));
      if (!speaker.channel) {
        tracks.push_back({&recording, std::ranges::max(channels, {}, &TrackLevels::quality)});
      } else if (*speaker.channel >= 0 && *speaker.channel < std::ssize(channels)) {
        tracks.push_back({&recording, channels[*speaker.channel]});
      }
    }
  }
  if (owners.empty())
    fail("{}: the shoot has no sound of that name; name a microphone's file, or a camera with sound", typed(speaker));
  if (owners.size() > 1) fail("{}: that could be {}; give more of the path", typed(speaker), fmt::join(owners, " or "));
  if (tracks.empty())
    fail("{}: it has {}; choose from 1 to {}", typed(speaker), counted(most_channels, "sound channel"), most_channels);
  return tracks;
}

void place(const SpeakerTrack& track, Time shift, Microphone& microphone) {
  const TrackLevels& own = *track.levels;
  for (int64_t hop = 0; hop < std::ssize(own.levels); ++hop) {
    const int64_t first =
        (track.recording->alignment->at(own.begin + hop * kLevelHop) + shift + kLevelHop / 2) / kLevelHop;
    // Two hops, of which the next overwrites the second, so that a slow clock leaves no hole.
    for (const int64_t to : {first, first + 1}) {
      if (to < 0 || to >= std::ssize(microphone.levels)) continue;
      microphone.levels[to] = own.levels[hop];
      microphone.voiced[to] = own.spoken_in[hop];
    }
  }
}

}  // namespace

Sources with_speakers_heard(Sources sources) {
  for (const Speaker& speaker : sources.speakers) {
    std::error_code absent;
    const auto is_it = [&](const fs::path& path) { return fs::equivalent(path, speaker.sound, absent); };
    const bool is_known = std::ranges::any_of(footage_files(sources), is_it) ||
                          std::ranges::any_of(sound_sources(sources), is_it) ||
                          std::ranges::any_of(sources.cameras, is_it, &CameraSource::path);
    if (!is_known && fs::exists(speaker.sound, absent)) sources.more_audio.emplace_back(speaker.sound);
  }
  return sources;
}

void check_cast(const std::vector<Device>& devices, const Sources& sources) {
  Shoot shoot;
  for (const Device& device : devices) {
    if (device.is_camera) shoot.cameras.push_back({device.name});
  }
  if (!sources.presenter.empty()) find_camera(shoot, sources.presenter, "`presenter` " + sources.presenter);
  std::set<const TrackLevels*> taken;
  for (const Speaker& speaker : sources.speakers) {
    find_camera(shoot, speaker.camera, typed(speaker));
    if (!taken.insert(tracks_of(devices, speaker).front().levels).second) {
      fail("{}: another speaker has that sound; give each a file or a channel, as in host=rec.wav:1", typed(speaker));
    }
  }
}

Cast find_cast(const std::vector<Device>& devices, const Footage& footage, const Sources& sources, Time shift) {
  const Shoot shoot = footage.with_roles(std::vector(footage.cameras.size(), View::kExo));
  Cast cast;
  if (!sources.presenter.empty())
    cast.presenter = find_camera(shoot, sources.presenter, "`presenter` " + sources.presenter);
  if (sources.speakers.empty()) return cast;

  Time end{};
  for (const Camera& camera : shoot.cameras) end = std::max(end, camera.clips.back().span().end);
  const auto hops = static_cast<size_t>(end / kLevelHop);
  std::vector<Microphone> microphones;
  for (const Speaker& speaker : sources.speakers) {
    cast.speakers.push_back(find_camera(shoot, speaker.camera, typed(speaker)));
    microphones.push_back(
        {cast.speakers.back(), std::vector<float>(hops, TrackLevels::kSilent), std::vector<bool>(hops)});
    for (const SpeakerTrack& track : tracks_of(devices, speaker)) {
      if (track.recording->alignment) place(track, shift, microphones.back());
    }
  }
  cast.turns = find_turns(microphones);
  return cast;
}

}  // namespace sav
