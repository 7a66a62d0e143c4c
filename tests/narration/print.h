#pragma once

#include <ostream>

#include <fmt/format.h>

#include "narration/narration.h"

namespace sav {

inline void PrintTo(const TimeSpan& span, std::ostream* out) {
  *out << fmt::format("{}-{}", to_seconds(span.begin), to_seconds(span.end));
}

inline void PrintTo(const Word& word, std::ostream* out) {
  PrintTo(word.span, out);
  *out << " " << word.text;
}

inline void PrintTo(const Cue& cue, std::ostream* out) {
  PrintTo(Word{cue.span, cue.text}, out);
  for (const Word& word : cue.words) PrintTo(word, &(*out << " | "));
}

}  // namespace sav
