#pragma once

#include <vector>

#include "narration/narration.h"

namespace sav {

// `speech` is the spans in which someone speaks: sorted, not overlapping, and on the narration's clock.

bool has_voice_under(const Utterance& utterance, const std::vector<TimeSpan>& speech);

/// The time that is in both `utterances` and `speech` over the time that is in either, from 0 to 1.
double speech_agreement(const std::vector<TimeSpan>& utterances, const std::vector<TimeSpan>& speech);

/// For each utterance, whether it is part of one phrase six or more times in a row. Speech recognisers fill silence
/// that way, but knitters speak that way too.
std::vector<bool> find_repeats(const Narration& narration);

/// Removes the repeats with no voice under them, and returns them. If most other utterances have none either, the sound
/// proves nothing: the narration may be a script for a voice-over.
Narration drop_hallucinations(Narration& narration, const std::vector<bool>& repeats,
                              const std::vector<TimeSpan>& speech);

}  // namespace sav
