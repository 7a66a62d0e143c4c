#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "story/evidence.h"

namespace sav {

inline constexpr std::string_view kChatter = "chatter", kFiller = "filler", kFalseStart = "false start",
                                  kEarlierTake = "earlier take";
inline constexpr std::string_view kNoPauseToCutIn = "may be an outtake, with no pause to cut in";

/// So much silent work after a line shows that the line was meant.
inline constexpr Time kStepDone = std::chrono::seconds(3);

/// The words of one sentence between two quiet moments, or a voice in which no word was recognised.
struct SpokenPhrase {
  TimeSpan span;
  std::vector<Word> words;
  const RatedSentence* sentence = nullptr;
  bool follows_quiet = true;  ///< Otherwise it runs on from the phrase before, and no cut can part them.
  Time voiced{};
  std::string_view fault;  ///< Why it goes; empty if it stays.
  std::string_view doubt;  ///< Why it may be an outtake.

  /// Whether it has words that stay.
  [[nodiscard]] bool is_line() const { return fault.empty() && !words.empty(); }
};

/// In order. They point into `evidence`.
std::vector<SpokenPhrase> phrases_of(const StoryEvidence& evidence);

}  // namespace sav
