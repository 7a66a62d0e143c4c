#pragma once

#include <string>
#include <vector>

#include "timeline/events.h"

namespace sav {

/// How the angles are stacked. Every track is split at every cut, so one shot's angle can be changed alone.
enum class TrackLayout {
  kTrackPerCamera,  ///< The pieces that are not chosen are to be disabled.
  kCutOnTop,        ///< The cut, above a hidden track for each camera: for programs that lose a clip's disabling.
  kCutAlone,        ///< Without the muted sound, too.
};

struct Track {
  std::string name;
  std::vector<Event> events;  ///< In order, with gaps where nothing was recorded.
  bool hidden = false;        ///< Or muted.
};

struct Tracks {
  std::vector<Track> picture;  ///< From the bottom up.
  std::vector<Track> sound;    ///< The heard tracks, then the muted ones.
};

/// Throws as validate() does.
Tracks tracks_of(const Edit& edit, TrackLayout layout);

/// Whether the finished video shows or plays this event.
bool is_chosen(const Event& event, const Edit& edit);

}  // namespace sav
