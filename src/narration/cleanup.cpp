#include "narration/cleanup.h"

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <fmt/ranges.h>

#include "core/text.h"
#include "narration/sound_tags.h"
#include "narration/words.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

/// Whisper includes a pause in the time of the word next to it.
constexpr Time kLongestWord = 2s;

struct StatedTimes {
  std::optional<Time> begin, end;
};

/// A mark belongs to the word that it stands in or before.
std::vector<StatedTimes> stated_times(std::string_view text, const std::vector<std::string_view>& words,
                                      const std::vector<TimeMark>& marks, TimeSpan span) {
  std::vector<StatedTimes> stated(words.size());
  auto mark = marks.begin();
  for (size_t i = 0; i < words.size(); ++i) {
    const size_t word_end = words[i].data() - text.data() + words[i].size();
    for (; mark != marks.end() && mark->offset < word_end; ++mark) {
      if (!span.contains(mark->begin)) continue;
      if (!stated[i].begin) stated[i].begin = mark->begin;
      stated[i].end = mark->end > mark->begin ? mark->end : std::nullopt;
    }
  }
  return stated;
}

/// The longest that `text` plausibly takes a slow speaker.
Time slow_speaking_time(std::string_view text) { return 500ms * (1 + count_words(text)); }

/// Every word of `text`, in order and inside `span`; those without a mark lie between their neighbours.
/// Empty if no mark falls inside `span`, or the marks leave the words no time.
std::vector<Word> time_words(std::string_view text, const std::vector<TimeMark>& marks, TimeSpan span) {
  const std::vector<std::string_view> texts = split_words(text);
  const std::vector<StatedTimes> stated = stated_times(text, texts, marks, span);
  if (std::ranges::none_of(stated, [](const StatedTimes& times) { return times.begin.has_value(); })) return {};

  std::vector<Word> words;
  // A run is one word with both its times, or the words up to the next stated beginning.
  for (size_t first = 0, next = 1; first < texts.size(); first = next++) {
    const StatedTimes& times = stated[first];
    while (!times.end && next < texts.size() && !stated[next].begin) ++next;
    const Time earliest = words.empty() ? span.begin : words.back().span.end;
    const Time following = next < texts.size() ? stated[next].begin.value_or(span.end) : span.end;
    TimeSpan run{std::max(earliest, times.begin.value_or(earliest))};
    run.end = std::clamp(times.end.value_or(following), run.begin, span.end);

    const Time spoken = slow_speaking_time({texts[first].begin(), texts[next - 1].end()});
    // In Chinese and Japanese a whole clause is timed as one word.
    const Time longest = times.end ? std::max(spoken, kLongestWord * count_words(texts[first])) : spoken;
    const bool follows_pause = first == 0 && (times.end || !times.begin);
    if (follows_pause) run.begin = std::max(run.begin, run.end - longest);
    run.end = std::min(run.end, run.begin + longest);
    std::ranges::move(spread_words(std::span(texts).subspan(first, next - first), run), std::back_inserter(words));
  }
  if (words.front().span.begin == words.back().span.end) return {};
  return words;
}

using RawUtterances = std::vector<RawUtterance>;

/// An utterance is far too long for its words when it passes both of these.
constexpr Time kLongCue = 10s;
constexpr Time kLongCuePerWord = 1500ms;

class Repairs {
 public:
  /// `what` has a {} for "3 cues".
  void note(std::string_view what, const RawUtterance& utterance) { places_[what].push_back(utterance.place); }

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

void keep_speech(RawUtterances& utterances, Repairs& repairs) {
  for (RawUtterance& utterance : utterances) {
    if (trim(utterance.text).empty()) repairs.note("dropped {} without text", utterance);
    remove_sound_tags(utterance);
  }
  std::erase_if(utterances, [](const RawUtterance& utterance) { return normalized_words(utterance.text).empty(); });
}

void sort_by_time(RawUtterances& utterances, Repairs& repairs) {
  for (size_t i = 1; i < utterances.size(); ++i) {
    if (utterances[i].begin < utterances[i - 1].begin) repairs.note("moved {} into order", utterances[i]);
  }
  std::ranges::stable_sort(utterances, {}, &RawUtterance::begin);
}

void forget_backward_ends(RawUtterances& utterances, Repairs& repairs) {
  for (RawUtterance& utterance : utterances) {
    if (!utterance.end || *utterance.end > utterance.begin) continue;
    repairs.note("estimated the end of {} that did not end after the start", utterance);
    utterance.end.reset();
  }
}

/// A listener's "Right" within a long cue, whose words could not all be said before it.
bool is_interjection(const RawUtterance& utterance, const RawUtterance& host) {
  constexpr Time kFastestLetter = 35ms;
  return utterance.end && utterance.end < host.end && !host.outlasts_speech && host.marks.empty() &&
         utterance.begin - host.begin < kFastestLetter * std::ssize(host.text);
}

/// Joins utterances that begin together or lie one inside the other, since moving an end cannot separate them.
void join_simultaneous(RawUtterances& utterances, Repairs& repairs) {
  RawUtterances joined;
  for (RawUtterance& utterance : utterances) {
    if (joined.empty() || (joined.back().begin != utterance.begin && !is_interjection(utterance, joined.back()))) {
      joined.push_back(std::move(utterance));
      continue;
    }
    repairs.note("joined {} to another at the same time", utterance);
    RawUtterance& host = joined.back();
    host.end = std::max(host.end, utterance.end);
    if (host.begin == utterance.begin && host.text == utterance.text) continue;
    if (host.begin != utterance.begin) utterance.marks.clear();
    host.text += ' ';
    for (const TimeMark& mark : utterance.marks)
      host.marks.push_back({host.text.size() + mark.offset, mark.begin, mark.end});
    host.text += utterance.text;
  }
  utterances = std::move(joined);
}

/// Ends the utterance by `next_begin`, and narrows it to its speech.
Utterance finish(const RawUtterance& raw, Time next_begin, Repairs& repairs) {
  const bool overlaps = raw.end > next_begin;
  if (overlaps && !raw.outlasts_speech) repairs.note("ended {} early to remove an overlap", raw);
  Utterance utterance{.span = {raw.begin, std::min(raw.end.value_or(next_begin), next_begin)}};
  for (const std::string_view word : split_words(raw.text)) append_word(utterance.text, word);

  utterance.words = time_words(raw.text, raw.marks, utterance.span);
  if (!utterance.words.empty()) {
    utterance.span = {utterance.words.front().span.begin, utterance.words.back().span.end};
    return utterance;
  }
  const bool too_long = utterance.span.length() > std::max(kLongCue, kLongCuePerWord * count_words(utterance.text));
  if (too_long && raw.end && !raw.outlasts_speech) repairs.note("shortened {} far too long for the words", raw);
  if (!raw.end || (too_long && (overlaps || raw.outlasts_speech))) {
    utterance.span.end = std::min(utterance.span.end, utterance.span.begin + slow_speaking_time(utterance.text));
  } else if (too_long) {
    // A speech recogniser includes the pause before an utterance.
    utterance.span.begin = utterance.span.end - slow_speaking_time(utterance.text);
  }
  return utterance;
}

}  // namespace

CleanNarration clean_up(RawNarration raw) {
  RawUtterances& utterances = raw.utterances;
  Repairs repairs;
  keep_speech(utterances, repairs);
  sort_by_time(utterances, repairs);
  forget_backward_ends(utterances, repairs);
  join_simultaneous(utterances, repairs);
  Narration narration(utterances.size());
  for (size_t i = 0; i < utterances.size(); ++i) {
    narration[i] = finish(utterances[i], i + 1 < utterances.size() ? utterances[i + 1].begin : Time::max(), repairs);
  }
  return {std::move(narration), repairs.describe(raw.place_noun)};
}

}  // namespace sav
