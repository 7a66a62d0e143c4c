#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "sav/shoot.h"
#include "sav/time.h"

namespace sav {

/// Both ranges count frames at the edit's rate and are equally long.
struct Shot {
  int camera = 0;         ///< Index into Shoot::cameras.
  FrameSpan shoot;        ///< On the shoot's clock.
  FrameSpan finished;     ///< In the finished video.
  double confidence = 1;  ///< 0-1; 0.5 is a toss-up.
  std::string reason;
  bool operator==(const Shot&) const = default;
};

/// A sentence of the narration.
struct SpokenLine {
  TimeSpan span;  ///< On the shoot's clock.
  std::string text;
  bool operator==(const SpokenLine&) const = default;
};

/// The shots tile the finished video from frame 0. They may leave shoot time out.
struct Edit {
  std::string title;
  Shoot shoot;
  FrameRate rate;
  bool drop_frame = false;    ///< How the finished video's timecode is labelled; only at 29.97 and 59.94.
  int64_t start_frame = 0;    ///< The finished video's first timecode, as frames since 00:00:00:00.
  int width = 0, height = 0;  ///< Of the finished picture.
  std::vector<Shot> shots;
  std::map<std::string, std::string> made_with;  ///< The scorer and the encoders, by role.
  std::vector<SpokenLine> transcript;            ///< In order of time.

  [[nodiscard]] int64_t frame_count() const { return shots.empty() ? 0 : shots.back().finished.end; }
  bool operator==(const Edit&) const = default;
};

}  // namespace sav
