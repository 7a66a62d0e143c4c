#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sav/time.h"

namespace sav {

/// When the text at some place in a cue is spoken. One form for WebVTT's tags, Whisper's words and whisper.cpp's
/// tokens.
struct TimeMark {
  size_t offset = 0;  ///< In bytes, into the cue's text.
  Time begin{};
  std::optional<Time> end;
};

/// A cue as its file states it, right or wrong.
struct DraftCue {
  int place = 0;  ///< The line or segment number, for messages.
  Time begin{};
  std::optional<Time> end;
  std::string text;
  std::vector<TimeMark> marks;  ///< By offset.
  bool lingers = false;         ///< `end` is when the caption leaves the screen, which may be long after its speech.
  std::optional<size_t> highlight;  ///< Where in `text` the last underlining or colouring begins.
};

struct Draft {
  std::vector<DraftCue> cues;
  std::string_view place_noun = "line";
  /// If its times were timecode: how many seconds a second of that lasts, such as 1.001 at 23.976 fps.
  std::optional<double> timecode_second;
  std::string clock;                ///< The file that it says its times follow, if any.
  bool may_be_time_of_day = false;  ///< Its times are bare hours, minutes and seconds, as in Zoom's saved captions.
};

}  // namespace sav
