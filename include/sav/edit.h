#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sav/crop.h"
#include "sav/rules.h"
#include "sav/shoot.h"
#include "sav/time.h"

namespace sav {

/// Both ranges count frames at the edit's rate. At a speed of 1 they are equally long.
struct Shot {
  int camera = 0;         ///< Index into Shoot::cameras.
  FrameSpan shoot;        ///< On the shoot's clock.
  FrameSpan finished;     ///< In the finished video.
  double confidence = 1;  ///< 0-1; 0.5 is a toss-up.
  std::string reason;
  std::optional<Crop> crop;  ///< Of the camera's picture after its rotation. It is enlarged until it fills the frame.
  double speed = 1;  ///< 0.5-100. `finished` has as many whole frames as `shoot` lasts at this speed, and at least one.
  bool operator==(const Shot&) const = default;
};

/// A sentence of the narration.
struct SpokenLine {
  TimeSpan span;  ///< On the shoot's clock.
  std::string text;
  std::vector<TimeSpan> word_times;  ///< One for each word of `text`; otherwise the words are spread over `span`.
  bool estimated = false;            ///< Whether `word_times` were worked out from a caption, and not recognised.
  bool operator==(const SpokenLine&) const = default;
};

/// A range of the shoot, and what is the matter with it.
struct NotedRange {
  FrameSpan shoot;
  std::string reason;
  std::string text;  ///< What is said in it. May be empty.

  bool operator==(const NotedRange&) const = default;
};

struct Chapter {
  /// A frame of the shoot's clock. If that is left out, the chapter begins with the next one shown.
  int64_t begin = 0;
  std::string title;

  bool operator==(const Chapter&) const = default;
};

/// What an edit was cut with. Cutting it again starts from these.
struct CutSettings {
  std::filesystem::path model, highlight_model;  ///< Empty for the shipped ones.
  Rules rules;                                   ///< Without the pins, which the shots show.
  double pace = 1;                               ///< 0.25-4. Above 1 gives more cuts.
  std::optional<Time> long_pause;                ///< If set, outtakes go, and so do pauses of this length.
  std::optional<Time> length;                    ///< If set, the edit is shortened to this.
  bool punch_in = false;
  bool fill_frame = false;  ///< A size was asked for, so cameras of another shape are cropped to it.

  bool operator==(const CutSettings&) const = default;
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
  std::vector<NotedRange> removed;               ///< What was left out on purpose, in order of time.
  std::vector<NotedRange> doubts;                ///< What may be an outtake, and was kept.
  std::vector<FrameSpan> held;                   ///< What the user does not want left out.
  std::vector<Chapter> chapters;                 ///< In order of time.
  CutSettings settings;

  [[nodiscard]] int64_t frame_count() const { return shots.empty() ? 0 : shots.back().finished.end; }
  bool operator==(const Edit&) const = default;
};

}  // namespace sav
