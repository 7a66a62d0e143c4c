#include "narration/word_highlights.h"

#include <algorithm>
#include <span>

namespace sav {
namespace {

using Showings = std::span<DraftCue>;

/// The first cues that show one line while its highlight moves on. In a pause the line shows once without any.
Showings first_run(Showings cues) {
  std::optional<size_t> reached = cues.front().highlight;
  size_t size = 1;
  for (; size < cues.size() && cues[size].text == cues.front().text; ++size) {
    const std::optional<size_t> highlight = cues[size].highlight;
    if (highlight ? highlight <= reached : !cues[size - 1].highlight) break;
    reached = std::max(reached, highlight);
  }
  return cues.first(size);
}

bool is_highlighted(const DraftCue& cue) { return cue.highlight && cue.marks.empty(); }

}  // namespace

void merge_word_highlights(Draft& draft) {
  std::vector<Showings> runs;
  for (Showings rest = draft.cues; !rest.empty(); rest = rest.subspan(runs.back().size()))
    runs.push_back(first_run(rest));
  if (std::ranges::none_of(runs, [](Showings run) { return std::ranges::count_if(run, is_highlighted) > 1; })) return;
  std::vector<DraftCue> merged;
  for (const Showings run : runs) {
    DraftCue& line = merged.emplace_back(run.front());
    line.end = run.back().end;
    if (!line.marks.empty()) continue;
    for (const DraftCue& cue : run) {
      if (cue.highlight) line.marks.push_back({*cue.highlight, cue.begin, cue.end});
    }
  }
  draft.cues = std::move(merged);
}

}  // namespace sav
