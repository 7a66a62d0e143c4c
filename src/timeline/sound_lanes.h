#pragma once

#include <string>
#include <vector>

#include "timeline/events.h"

namespace sav {

/// The clips of one audio track of a timeline, in order and without overlap. They point into the Edit.
struct SoundLane {
  std::string name;
  std::vector<const Clip*> clips;
  bool muted = false;
  int stream = 0;  ///< Of a muted lane, which has all of that stream's channels.
  bool is_camera_sound = false;
};

/// As many lanes as it takes to hold what is heard at once.
std::vector<SoundLane> heard_lanes(const Edit& edit);

/// The heard lanes, then a muted one for each stream of a device that is not heard in full.
std::vector<SoundLane> sound_lanes(const Edit& edit);

/// The lane under the shots of a valid edit, with gaps where nothing was recorded. What is heard is split only where
/// the edit jumps on the shoot's clock, never for drift, since that would be heard.
std::vector<Event> sound_events(const Edit& edit, const SoundLane& lane);

/// All of the lane, with `finished` on the shoot's clock. It names the same frames as sound_events().
std::vector<Event> synced_events(const Edit& edit, const SoundLane& lane);

/// How many channels an event plays.
int channels_of(const Event& event);

/// The file's sound streams, as for MediaInfo::sound_stream(), in the order in which editing programs count them.
std::vector<int> streams_in_file_order(const MediaInfo& media);

/// "channel 2", "stream 2" or "stream 2, channel 1", as editing programs count; empty for all of a file's only stream.
std::string describe_track(const MediaInfo& media, SoundTrack track);

}  // namespace sav
