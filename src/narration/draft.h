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
};

struct Draft {
  std::vector<DraftCue> cues;
  std::string_view place_noun = "line";
};

}  // namespace sav
