#pragma once

#include <vector>

#include "ingest/recording.h"

namespace sav {

/// A sound track of a synced recording, which choose_sound() may use.
struct RankedTrack {
  RecordingRef owner;
  const TrackLevels* levels = nullptr;
  bool is_microphone = false;  ///< It is on a recorder, or on a camera that was given as Sources::audio.
  bool is_requested = false;   ///< Sources::audio_channel asks for it.
};

/// The best first: microphones before cameras, and then by how close and clean the voice is and how much of the shoot
/// the device covers. A device's tracks stay together, so that the sound does not change from one take to the next.
std::vector<RankedTrack> rank_tracks(std::vector<Device>& devices);

}  // namespace sav
