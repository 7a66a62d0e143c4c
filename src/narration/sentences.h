#pragma once

#include <vector>

#include "narration/narration.h"

namespace sav {

/// Regroups caption fragments into sentences. One ends at its punctuation or at a pause of a second; a run of over
/// 30 words is divided where it breaks best. Times come from word times, or else from the length of the words.
Narration to_sentences(const Narration& narration);

/// The spans of to_sentences()'s `sentences`, with the parts of a long one joined again. Speech without punctuation
/// stays divided, since nothing says where its sentences end.
std::vector<TimeSpan> whole_sentence_spans(const Narration& sentences);

/// The spans, sorted and not overlapping, inside which a cut would interrupt speech: each timed word, and each
/// clause of an utterance without word times. Neighbours may touch; a cut there falls between them.
std::vector<TimeSpan> spoken_spans(const Narration& narration);

}  // namespace sav
