#pragma once

#include <optional>
#include <vector>

#include "ingest/ingest_cache.h"
#include "sav/shoot.h"
#include "sav/sources.h"

namespace sav {

struct FoundShoot {
  Shoot shoot;                                   ///< In sync, with its sound.
  std::vector<std::optional<View>> given_views;  ///< By camera. Where absent, the camera's view is yet to be set.
  std::vector<std::string> notes;                ///< As SelectResult::notes.
  /// The first file of each device whose clock a narration file may follow, unless it is told which.
  std::vector<std::filesystem::path> narration_clocks;
};

/// Finds, names and syncs the files, and logs what it found before any slow work. A file or folder named twice is one
/// camera, so that `--ego head.mp4 *.mp4` works.
FoundShoot find_shoot(const Sources& sources, const IngestCache& cache);

/// Once the roles are known: the clip among FoundShoot::narration_clocks whose time a narration file counts, a wide
/// camera's by preference. Without any, an empty clip at the shoot's zero.
Clip narration_clock(const Shoot& shoot, const std::vector<std::filesystem::path>& candidates);

/// From the first frame that any camera has to the last, less a tail of a few frames that only some of them have.
FrameSpan editable_frames(const Shoot& shoot, FrameRate rate);

/// From the start of the last camera to the end of the first. Throws an Error if one ends before another starts.
FrameSpan common_frames(const Shoot& shoot, FrameRate rate);

}  // namespace sav
