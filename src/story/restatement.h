#pragma once

#include <span>

#include "narration/narration.h"

namespace sav {

/// How some words relate to those that follow them.
struct Restatement {
  size_t length = 0;              ///< How many of the later words answer to the earlier ones.
  size_t opening = 0;             ///< How many words both begin with.
  bool is_same = false;           ///< They differ only by slips of the recogniser and by words that carry no meaning.
  bool is_same_but_last = false;  ///< The same is true without the last earlier word, which may have been cut short.
  double share = 0;               ///< How many of the earlier words that carry meaning are said again, 0-1.
  double equal_share = 0;         ///< How many of all the earlier words come again in their order, 0-1.
  bool names_other_part = false;  ///< One says "left" or "first", say, and the other does not.
};

/// Compares `earlier` with the beginning of `later`.
Restatement compare_takes(std::span<const Word> earlier, std::span<const Word> later);

/// Whether `earlier` sounds like the beginning of `later`, however the recogniser spelled and divided their words.
bool sounds_like_opening(std::span<const Word> earlier, std::span<const Word> later);

/// Whether `stumble` only repeats some of `line` or corrects a word of it, and `later` begins with the line as it was
/// meant: "Pin the wrong sides together", "no, right sides", "Pin the right sides together".
bool is_stumble_over(std::span<const Word> line, std::span<const Word> stumble, std::span<const Word> later);

/// Whether a sentence can hardly end with this word, as with "the".
bool leaves_sentence_open(const Word& word);

}  // namespace sav
