#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sav/time.h"

namespace sav {

/// When the text at some place in an utterance is spoken. One form for WebVTT's tags, Whisper's words and whisper.cpp's
/// tokens.
struct TimeMark {
  size_t offset = 0;  ///< In bytes, into the utterance's text.
  Time begin{};
  std::optional<Time> end;
};

/// An utterance as its file states it, before any repair.
struct RawUtterance {
  int place = 0;  ///< The line or segment number, for messages.
  Time begin{};
  std::optional<Time> end;
  std::string text;
  std::vector<TimeMark> marks;   ///< By offset.
  bool outlasts_speech = false;  ///< `end` is when the caption leaves the screen, which may be long after its speech.
  std::optional<size_t> highlight;  ///< Where in `text` the last underlining or colouring begins.
};

struct RawNarration {
  std::vector<RawUtterance> utterances;
  std::string_view place_noun = "line";
  /// If the times were timecode, the real length of one timecode second, such as 1.001 at 23.976 fps.
  std::optional<double> timecode_second;
  std::string clock;                ///< The media file whose clock the narration says that it follows, if any.
  bool may_be_time_of_day = false;  ///< Its times are bare hours, minutes and seconds, as in Zoom's saved captions.
};

}  // namespace sav
