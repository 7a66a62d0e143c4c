#pragma once

#include <vector>

#include "core/intervals.h"
#include "narration/bursts.h"
#include "narration/narration.h"

namespace sav {

/// A sentence, with what the starter's heads hear in it. The probabilities mean little unless they understand it.
struct RatedSentence {
  Utterance said;  ///< Every word has a time.
  bool is_understood = false;
  float chatter = 0;   ///< That it is not meant for the viewer.
  float step = 0;      ///< That it tells or shows what the hands do.
  float key_step = 0;  ///< That a summary of the procedure needs it.
};

/// What is heard and seen in a shoot, on its clock. All lists are in order.
struct StoryEvidence {
  TimeSpan span;
  std::vector<RatedSentence> sentences;
  std::vector<Burst> bursts;
  TimeSpans moving;   ///< Anything moves in front of a camera.
  TimeSpans working;  ///< Anything moves, other than someone who stands idle.
};

}  // namespace sav
