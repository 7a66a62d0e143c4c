#pragma once

#include <vector>

#include "commands/common/run_context.h"
#include "cues/speech_cues.h"
#include "sav/edit.h"
#include "story/evidence.h"

namespace sav {

/// The footage and the words of an edit file.
struct EditAnalysis {
  AnalyzedShoot shoot;
  Narration narration;
  std::vector<Burst> bursts;
  std::vector<SentenceCues> cues;
};

/// With `follows_story`, the sound is divided into bursts and the words are moved onto them. The words are encoded if
/// either flag is set.
EditAnalysis analyze_edit(const Edit& edit, const StoredModel& model, const RunContext& context, bool follows_story,
                          bool reads_words);

}  // namespace sav
