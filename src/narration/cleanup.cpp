#include "narration/cleanup.h"

#include <algorithm>
#include <map>
#include <span>

#include <fmt/ranges.h>

#include "core/text.h"
#include "narration/sound_tags.h"
#include "narration/word_times.h"
#include "narration/words.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using Cues = std::vector<DraftCue>;

/// A cue is far too long for its words when it passes both of these.
constexpr Time kLongCue = 10s;
constexpr Time kLongCuePerWord = 1500ms;

class Repairs {
 public:
  /// `what` has a {} for "3 cues".
  void note(std::string_view what, const DraftCue& cue) { places_[what].push_back(cue.place); }

  std::string describe(std::string_view place_noun) {
    constexpr size_t kMaxListed = 5;
    std::vector<std::string> parts;
    for (auto& [what, places] : places_) {
      std::ranges::sort(places);
      const auto listed = std::span(places).first(std::min(places.size(), kMaxListed));
      parts.push_back(fmt::format("{} ({}{} {}{})", fmt::format(fmt::runtime(what), counted(std::ssize(places), "cue")),
                                  place_noun, places.size() > 1 ? "s" : "", fmt::join(listed, ", "),
                                  places.size() > kMaxListed ? ", ..." : ""));
    }
    return fmt::to_string(fmt::join(parts, "; "));
  }

 private:
  std::map<std::string_view, std::vector<int>> places_;
};

void keep_speech(Cues& cues, Repairs& repairs) {
  for (DraftCue& cue : cues) {
    if (trim(cue.text).empty()) repairs.note("dropped {} without text", cue);
    remove_sound_tags(cue);
  }
  std::erase_if(cues, [](const DraftCue& cue) { return bare_words(cue.text).empty(); });
}

void sort_by_time(Cues& cues, Repairs& repairs) {
  for (size_t i = 1; i < cues.size(); ++i) {
    if (cues[i].begin < cues[i - 1].begin) repairs.note("moved {} into order", cues[i]);
  }
  std::ranges::stable_sort(cues, {}, &DraftCue::begin);
}

void forget_backward_ends(Cues& cues, Repairs& repairs) {
  for (DraftCue& cue : cues) {
    if (!cue.end || *cue.end > cue.begin) continue;
    repairs.note("estimated the end of {} that did not end after the start", cue);
    cue.end.reset();
  }
}

/// A listener's "Right" within a long cue, whose words could not all be said before it.
bool interjects(const DraftCue& cue, const DraftCue& host) {
  constexpr Time kFastestLetter = 35ms;
  return cue.end && cue.end < host.end && !host.lingers && host.marks.empty() &&
         cue.begin - host.begin < kFastestLetter * std::ssize(host.text);
}

/// Cues that begin together, or one inside the other, cannot be parted by moving an end.
void join_simultaneous(Cues& cues, Repairs& repairs) {
  Cues joined;
  for (DraftCue& cue : cues) {
    if (joined.empty() || (joined.back().begin != cue.begin && !interjects(cue, joined.back()))) {
      joined.push_back(std::move(cue));
      continue;
    }
    repairs.note("joined {} to another at the same time", cue);
    DraftCue& host = joined.back();
    host.end = std::max(host.end, cue.end);
    if (host.begin == cue.begin && host.text == cue.text) continue;
    if (host.begin != cue.begin) cue.marks.clear();
    host.text += ' ';
    for (const TimeMark& mark : cue.marks) host.marks.push_back({host.text.size() + mark.offset, mark.begin, mark.end});
    host.text += cue.text;
  }
  cues = std::move(joined);
}

/// Ends the cue by `next_begin`, and narrows it to its speech.
Cue finish(const DraftCue& draft, Time next_begin, Repairs& repairs) {
  const bool overlaps = draft.end > next_begin;
  if (overlaps && !draft.lingers) repairs.note("ended {} early to remove an overlap", draft);
  Cue cue{.span = {draft.begin, std::min(draft.end.value_or(next_begin), next_begin)}};
  for (const std::string_view word : split_words(draft.text)) append_word(cue.text, word);

  cue.words = time_words(draft.text, draft.marks, cue.span);
  if (!cue.words.empty()) {
    cue.span = {cue.words.front().span.begin, cue.words.back().span.end};
    return cue;
  }
  const bool too_long = cue.span.length() > std::max(kLongCue, kLongCuePerWord * count_words(cue.text));
  if (too_long && draft.end && !draft.lingers) repairs.note("shortened {} far too long for the words", draft);
  if (!draft.end || (too_long && (overlaps || draft.lingers))) {
    cue.span.end = std::min(cue.span.end, cue.span.begin + slow_speaking_time(cue.text));
  } else if (too_long) {
    cue.span.begin = cue.span.end - slow_speaking_time(cue.text);  // A recogniser's cue swallows the pause before it.
  }
  return cue;
}

}  // namespace

CleanNarration clean_up(Draft draft) {
  Cues& cues = draft.cues;
  Repairs repairs;
  keep_speech(cues, repairs);
  sort_by_time(cues, repairs);
  forget_backward_ends(cues, repairs);
  join_simultaneous(cues, repairs);
  Narration narration(cues.size());
  for (size_t i = 0; i < cues.size(); ++i) {
    narration[i] = finish(cues[i], i + 1 < cues.size() ? cues[i + 1].begin : Time::max(), repairs);
  }
  return {std::move(narration), repairs.describe(draft.place_noun)};
}

}  // namespace sav
