#include "narration/cleanup.h"

#include <algorithm>
#include <map>
#include <span>

#include <fmt/ranges.h>

#include "core/text.h"
#include "narration/markup.h"
#include "narration/word_times.h"
#include "narration/words.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using Cues = std::vector<DraftCue>;

/// Speech recognisers fill silence with one phrase over and over; people seldom say one this often in a row.
constexpr size_t kInventedRepeats = 6;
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

std::vector<std::string> bare_words(std::string_view text) {
  std::vector<std::string> words;
  for (const std::string_view word : split_words(text)) {
    if (std::string bare = bare_word(word); !bare.empty()) words.push_back(std::move(bare));
  }
  return words;
}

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

/// A text as the shortest phrase that makes it up: "Thank you. Thank you." is {"thank", "you"} twice.
struct Refrain {
  std::vector<std::string> phrase;
  size_t times = 1;
};

Refrain refrain_of(std::string_view text) {
  std::vector<std::string> words = bare_words(text);
  size_t period = 1;
  while (words.size() % period != 0 || !std::equal(words.begin() + period, words.end(), words.begin())) ++period;
  const size_t times = words.size() / period;
  words.resize(period);
  return {std::move(words), times};
}

void drop_invented(Cues& cues, Repairs& repairs) {
  std::vector<Refrain> refrains;
  for (const DraftCue& cue : cues) refrains.push_back(refrain_of(cue.text));
  Cues kept;
  for (size_t first = 0, next = 0; first < cues.size(); first = next) {
    size_t times = 0;
    while (next < cues.size() && refrains[next].phrase == refrains[first].phrase) times += refrains[next++].times;
    for (DraftCue& cue : std::span(cues).subspan(first, next - first)) {
      if (times < kInventedRepeats) {
        kept.push_back(std::move(cue));
      } else {
        repairs.note("dropped {} of one phrase over and over, as invented", cue);
      }
    }
  }
  cues = std::move(kept);
}

void forget_backward_ends(Cues& cues, Repairs& repairs) {
  for (DraftCue& cue : cues) {
    if (!cue.end || *cue.end > cue.begin) continue;
    repairs.note("estimated the end of {} that did not end after the start", cue);
    cue.end.reset();
  }
}

/// Cues that begin together cannot be parted by moving an end.
void join_simultaneous(Cues& cues, Repairs& repairs) {
  Cues joined;
  for (DraftCue& cue : cues) {
    if (joined.empty() || joined.back().begin != cue.begin) {
      joined.push_back(std::move(cue));
      continue;
    }
    repairs.note("joined {} to another with the same start", cue);
    DraftCue& host = joined.back();
    host.end = std::max(host.end, cue.end);
    if (host.text == cue.text) continue;
    host.text += ' ';
    for (const TimeMark& mark : cue.marks) host.marks.push_back({host.text.size() + mark.offset, mark.begin, mark.end});
    host.text += cue.text;
  }
  cues = std::move(joined);
}

/// Ends the cue by `next_begin`, and narrows it to its speech.
Cue finish(const DraftCue& draft, Time next_begin, Repairs& repairs) {
  const bool overlaps = draft.end > next_begin;
  if (overlaps) repairs.note("ended {} early to remove an overlap", draft);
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
  drop_invented(cues, repairs);
  forget_backward_ends(cues, repairs);
  join_simultaneous(cues, repairs);
  Narration narration(cues.size());
  for (size_t i = 0; i < cues.size(); ++i) {
    narration[i] = finish(cues[i], i + 1 < cues.size() ? cues[i + 1].begin : Time::max(), repairs);
  }
  return {std::move(narration), repairs.describe(draft.place_noun)};
}

}  // namespace sav
