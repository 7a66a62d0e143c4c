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

inline void PrintTo(const Utterance& utterance, std::ostream* out) {
  PrintTo(Word{utterance.span, utterance.text}, out);
  for (const Word& word : utterance.words) PrintTo(word, &(*out << " | "));
}

}  // namespace sav
