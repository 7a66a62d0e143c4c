#pragma once

#include <optional>
#include <string>
#include <vector>

#include "encoders/whisper/greedy_decoder.h"
#include "narration/narration.h"

namespace sav {

/// The text that Whisper wrote between two timestamps.
struct SpeechSegment {
  TimeSpan span;
  std::vector<Word> words;           ///< Each has its leading space, if the script has spaces.
  double log_probability = 0;        ///< The mean of its tokens'.
  double sound_tag_probability = 0;  ///< That the model would have written "[Music]" or the like in its place.
};

/// `window` is where the decoded sound lay. `vocabulary` has the bytes of each token of text, and timestamps have the
/// ids from `first_timestamp`.
std::vector<SpeechSegment> segments_of(const DecodedWindow& decoded, TimeSpan window,
                                       const std::vector<std::string>& vocabulary, int64_t first_timestamp);

/// Greedy decoding can stick on a phrase, and then passes over the rest of the window. If the text ends in one phrase
/// many times over, this is the number of tokens up to where it first comes again.
std::optional<size_t> length_before_loop(const std::vector<DecodedToken>& tokens, int64_t first_timestamp);

}  // namespace sav
