#pragma once

#include <optional>
#include <vector>

#include "commands/summarize/highlight_picker.h"
#include "cues/speech_cues.h"
#include "story/evidence.h"
#include "story/tightening.h"
#include "story/trimming.h"

namespace sav {

/// Whether the options leave time out or speed it up by what is said and done.
bool follows_story(const SelectOptions& options);

/// The sentences of the transcript, each with the cues of the one of `cues` that it lies in.
std::vector<RatedSentence> rate_sentences(const std::vector<SpokenLine>& transcript,
                                          const std::vector<SentenceCues>& cues);

/// Gives the edit chapters if it has none. Fewer than three are of use only to an output that lists them.
void add_chapters(Edit& edit, const std::vector<RatedSentence>& sentences, const Outputs& outputs);

/// The frames that a revision of `edit` may show.
FrameSet revisable_frames(const Edit& edit);

/// Whether a StoryPlanner, and not the user, left the range out.
bool is_planned_removal(const NotedRange& range);

/// Decides what is left out, and what plays fast.
class StoryPlanner {
 public:
  /// Refuses bad options before any slow work.
  StoryPlanner(const SelectOptions& options, const RunContext& context, Time long_pause = kLongPause);

  /// Takes time out of `trimming`, notes its doubts in `edit`, and gives the frames that are to play fast.
  /// `favourites` count as highlights.
  [[nodiscard]] FrameSet plan(const AnalyzedShoot& analyzed, const std::vector<RatedSentence>& sentences,
                              std::vector<Burst> bursts, Trimming& trimming, Edit& edit,
                              const FrameSet& favourites = {}) const;

 private:
  StoryOptions options_;
  Time long_pause_;
  std::optional<HighlightPicker> picker_;
};

}  // namespace sav
