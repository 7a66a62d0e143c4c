#pragma once

#include <optional>
#include <string_view>

#include "narration/raw_narration.h"

namespace sav {

/// The text between `open`, which `text` must begin with, and the next `close` within 200 bytes.
std::optional<std::string_view> enclosed(std::string_view text, std::string_view open, std::string_view close);

/// Notes when the text that is appended next is spoken.
void mark_time(RawUtterance& utterance, Time time);

/// Adds a subtitle's lines to `utterance`: known tags go, entities become characters, and word tags become marks.
void append_subtitle_text(RawUtterance& utterance, std::string_view text);

}  // namespace sav
