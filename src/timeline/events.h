#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sav/edit.h"
#include "timeline/shot_clock.h"

namespace sav {

/// A piece of one file, played at one speed. Every writer and the renderer work from events, so they agree.
struct Event {
  const Clip* clip = nullptr;  ///< Points into the Edit.
  int camera = -1;             ///< -1 for sound.
  int shot = 0;                ///< For sound, the shot in which it begins.
  int64_t source_begin = 0;    ///< Frames from the file's head, at the edit's rate.
  FrameSpan finished;
  SoundTrack track;          ///< For sound, what is played of the file.
  double speed = 1;          ///< Frame `finished.begin + i` shows source_begin + floor(i * speed).
  std::optional<Crop> crop;  ///< As Shot::crop. Only the camera that the shot shows has it.

  /// For sound: the clip's level, turned down if it plays fast.
  [[nodiscard]] double gain_db() const { return clip->gain_db + speed_gain_db(speed); }
  bool operator==(const Event&) const = default;
};

/// Events that cover the finished video without gaps. A shot is split where its camera's file changes, and where drift
/// passes half a frame. No event runs past its media: where a clip does, each frame that is held is an event of its
/// own. Throws as validate() does.
std::vector<Event> picture_events(const Edit& edit);

/// What `camera` recorded under each shot of a valid edit, chosen or not, split as picture_events() are.
std::vector<Event> angle_events(const Edit& edit, int camera);

/// All that `camera` recorded, with `finished` on the shoot's clock. Where the edit uses it, it names the same frames
/// as picture_events().
std::vector<Event> synced_events(const Edit& edit, int camera);

/// The shots, joined wherever the shoot's clock runs on at its own speed. Each run has its first shot's camera.
std::vector<Shot> unbroken_runs(const Edit& edit);

/// Merges neighbouring events where one file simply plays on.
std::vector<Event> joined(const std::vector<Event>& events);

/// The frames of the shoot's clock that `camera` can show, in order. Files that follow on directly give one span.
std::vector<FrameSpan> rolling_frames(const Camera& camera, FrameRate rate);

/// How many whole frames at `rate` fit into the file.
int64_t whole_frames(const MediaInfo& media, FrameRate rate);

/// Throws an Error unless the edit keeps the contracts of its types and every shot lies within its camera's footage.
void validate(const Edit& edit);

}  // namespace sav
