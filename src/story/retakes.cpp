#include "story/retakes.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <string>
#include <vector>

#include "core/text.h"
#include "narration/words.h"
#include "story/chatter.h"
#include "story/restatement.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

constexpr size_t kLongestTake = 80;  ///< In words.
constexpr Time kLeastPause = 250ms, kLongestBreak = 60s;
constexpr std::string_view kMayBeRetaken = "may be an earlier take";

/// What lies between a line and the next words that stay.
struct Break {
  Time length{};
  Time work{};  ///< Done in silence.
  Disowning disowning = Disowning::kNone;
};

/// The line may break off with its own "no, wait", or the next begin with "sorry," or "scratch that,".
Disowning own_disowning(std::span<const Word> line, std::span<const Word> next) {
  std::string opening;
  for (const Word& word : next | std::views::take(2)) {
    append_word(opening, word.text);
    if (!ends_clause(word.text)) continue;
    if (disowning_in(opening) == Disowning::kFaint || to_lower(opening).starts_with("scratch that"))
      return Disowning::kFaint;
    break;
  }
  const std::string ending = (line.size() > 1 ? line.end()[-2].text + " " : "") + line.back().text;
  const bool breaks_off = disowning_in(ending) == Disowning::kFaint &&
                          is_in_list(normalized_word(line.back().text), " no nope wait sorry oops whoops ");
  return breaks_off ? Disowning::kFaint : Disowning::kNone;
}

Break break_between(std::span<const SpokenPhrase> phrases, size_t before, size_t after, const TimeSpans& working) {
  Break gap{.length = phrases[after].span.begin - phrases[before].span.end,
            .disowning = own_disowning(phrases[before].words, phrases[after].words)};
  for (size_t i = before + 1; i <= after; ++i) {
    const TimeSpan silence{phrases[i - 1].span.end, phrases[i].span.begin};
    if (!silence.empty()) gap.work += total_length(intersection_of({silence}, working));
    // After the step is done, a remark is about the work and not about the line.
    if (gap.work >= kStepDone || phrases[i].fault != kChatter || phrases[i].sentence == nullptr) continue;
    // Long after the line, it may be about something else.
    const Disowning most =
        phrases[i].span.begin - phrases[before].span.end < 4s ? Disowning::kRetake : Disowning::kClear;
    gap.disowning = std::max(gap.disowning, std::min(most, disowning_in(phrases[i].sentence->said.text)));
  }
  return gap;
}

/// The words that stay, from a phrase on and up to a long pause.
std::vector<Word> words_from(std::span<const SpokenPhrase> phrases) {
  std::vector<Word> words;
  for (const SpokenPhrase& phrase : phrases) {
    if (words.size() > kLongestTake || (!words.empty() && phrase.span.begin - words.back().span.end > 5s)) break;
    if (phrase.is_line()) words.insert(words.end(), phrase.words.begin(), phrase.words.end());
  }
  return words;
}

/// Whether `later` begins with much of `phrase`. A line that was taken back may come in another order.
bool is_said_again(std::span<const Word> phrase, std::span<const Word> later, const Break& gap) {
  std::set<std::string> opening;
  for (const Word& word : later | std::views::take(phrase.size() + (gap.disowning == Disowning::kNone ? 3 : 12)))
    opening.insert(normalized_word(word.text));
  return 2 * std::ranges::count_if(phrase,
                                   [&](const Word& word) { return opening.contains(normalized_word(word.text)); }) >=
         std::ssize(phrase);
}

/// The more plainly a line is disowned, the less like it the next needs to be. "Sorry" may only correct a word.
bool is_taken_back(const Restatement& again, const Break& gap) {
  if (gap.disowning == Disowning::kFaint) return again.share >= 0.6 && !again.names_other_part && gap.work < kStepDone;
  if (gap.disowning == Disowning::kRetake && gap.work < kStepDone) return again.share >= 0.1;
  return gap.disowning != Disowning::kNone && again.share >= 0.45;
}

/// What `earlier` is, if `later` follows it after `gap`: a fault, a doubt, or nothing.
std::string_view judge(std::span<const Word> earlier, std::span<const Word> later, const Break& gap, bool is_sentence) {
  later = later.first(std::min(later.size(), earlier.size() + earlier.size() / 2 + 6));
  // A word or two that end a sentence begin no new take.
  if (earlier.size() > 2 && std::ranges::any_of(later | std::views::take(2), ends_sentence, &Word::text)) return "";
  const Restatement again = compare_takes(earlier, later);
  const bool is_open = leaves_sentence_open(earlier.back());
  if (is_sentence && is_taken_back(again, gap)) return kEarlierTake;
  // A line that breaks off gives no step, so a likeness is enough.
  const auto is_link = [](const Word& word) {
    return is_in_list(normalized_word(word.text), " and or but because then ");
  };
  if (is_open && is_sentence && !again.names_other_part && std::ranges::none_of(earlier.subspan(1), is_link)) {
    const std::string first = normalized_word(earlier.front().text);
    const bool opens_alike =
        earlier.size() <= 7 && first == normalized_word(later.front().text) && is_in_list(first, " now then so next ");
    if (again.equal_share >= 0.6 || again.share == 1 || again.opening >= 4 || opens_alike ||
        sounds_like_opening(earlier, later))
      return kFalseStart;
  }

  const bool is_cut_short = again.is_same_but_last && earlier.size() >= 4 && !again.names_other_part &&
                            (is_open || !ends_clause(earlier.back().text));
  // The earlier take stumbles over some of its own words.
  const bool stumbles = again.share == 1 && again.equal_share >= 0.7 && again.length >= 5 &&
                        again.length < earlier.size() && !again.names_other_part;
  if (!again.is_same && !is_cut_short && !stumbles) {
    return is_sentence && earlier.size() >= 5 && again.share >= 0.6 && gap.work < kStepDone ? kMayBeRetaken : "";
  }
  const bool goes_further = again.length < later.size() && (is_open || !ends_clause(later[again.length - 1].text) ||
                                                            !ends_clause(earlier.back().text));
  // "And wait, and wait a bit more" has no real pause.
  if (!is_open && earlier.size() <= 3 && ends_clause(earlier.back().text) && gap.length < 450ms) return "";
  if (goes_further && !is_open && earlier.size() <= 2 && ends_sentence(earlier.back().text)) return kMayBeRetaken;
  if (goes_further && (is_open || gap.work < kStepDone)) return kFalseStart;
  const bool is_clause = earlier.size() >= 4 && std::ranges::count_if(earlier, ends_clause, &Word::text) == 1 &&
                         !ends_sentence(earlier.back().text);
  if (is_clause && again.length < later.size() && gap.length >= 700ms && gap.work < kStepDone) return kFalseStart;
  // A few words are said twice for effect, or as a pattern of stitches.
  if (earlier.size() < 5 || gap.length < 500ms) return "";
  return gap.work < kStepDone ? kEarlierTake : kMayBeRetaken;
}

/// Where among `spoken` a take begins that ends in a stumble, and that `later` says cleanly. Otherwise, their count.
size_t find_stumbled_take(std::span<const size_t> spoken, std::span<const SpokenPhrase> phrases,
                          std::span<const Word> later) {
  constexpr size_t kLongestStumble = 6, kLongestLine = 25;  // In words.
  const auto runs_on = [&](size_t at) {
    return at > 0 && phrases[spoken[at]].span.begin - phrases[spoken[at - 1]].span.end < 700ms;
  };
  const auto prepend = [&](std::vector<Word>& words, size_t at) {
    words.insert(words.begin(), phrases[spoken[at]].words.begin(), phrases[spoken[at]].words.end());
    return words.size();
  };
  later = later.first(std::min(later.size(), kLongestLine + kLongestStumble));
  std::vector<Word> stumble;
  for (size_t end = spoken.size() - 1; runs_on(end) && prepend(stumble, end) <= kLongestStumble; --end) {
    std::vector<Word> line;
    for (size_t first = end; runs_on(first) && prepend(line, first - 1) <= kLongestLine; --first) {
      if (phrases[spoken[first - 1]].follows_quiet && is_stumble_over(line, stumble, later)) return first - 1;
    }
  }
  return spoken.size();
}

/// `spoken` are the lines before `next` that stay so far. Returns how many of them still do.
size_t judge_lines_before(size_t next, std::span<const size_t> spoken, std::span<SpokenPhrase> phrases,
                          const TimeSpans& working) {
  if (spoken.empty() || !phrases[next].follows_quiet) return spoken.size();
  const Break gap = break_between(phrases, spoken.back(), next, working);
  if (gap.length < kLeastPause || gap.length > kLongestBreak) return spoken.size();

  // The take that went wrong is the longest run of phrases that the next words say again.
  const std::vector<Word> later = words_from(phrases.subspan(next));
  std::vector<Word> earlier;
  std::string_view fault;
  size_t first_bad = spoken.size();
  for (size_t first = spoken.size(); first-- > 0 && earlier.size() < kLongestTake;) {
    SpokenPhrase& phrase = phrases[spoken[first]];
    // Work that was done between two lines is not done again.
    if (!earlier.empty() && earlier.front().span.begin - phrase.span.end > 5s) break;
    const bool may_begin = earlier.empty() || is_said_again(phrase.words, later, gap);
    earlier.insert(earlier.begin(), phrase.words.begin(), phrase.words.end());
    if (!may_begin) continue;
    const bool is_sentence = phrase.sentence == phrases[spoken.back()].sentence &&
                             (first == 0 || phrases[spoken[first - 1]].sentence != phrase.sentence ||
                              phrase.span.begin - phrases[spoken[first - 1]].span.end > 600ms);
    const std::string_view verdict = judge(earlier, later, gap, is_sentence);
    const bool is_doubt = verdict == kMayBeRetaken;
    if (verdict.empty() || (is_doubt && !phrase.follows_quiet)) continue;
    if (is_doubt || !phrase.follows_quiet) {
      for (const size_t index : spoken.subspan(first)) phrases[index].doubt = is_doubt ? verdict : kNoPauseToCutIn;
    } else {
      fault = verdict;
      first_bad = first;
    }
  }
  if (fault.empty() && gap.length >= 700ms && gap.work < kStepDone) {
    first_bad = find_stumbled_take(spoken, phrases, later);
    if (first_bad < spoken.size()) fault = kEarlierTake;
  }
  for (const size_t index : spoken.subspan(first_bad)) phrases[index].fault = fault;
  // A sigh between the two takes goes too.
  for (size_t i = spoken.back() + 1; i < next && !fault.empty(); ++i) {
    if (phrases[i].fault.empty() && phrases[i].span.length() < 1500ms) phrases[i].fault = fault;
  }
  return first_bad;
}

}  // namespace

void find_retakes(std::span<SpokenPhrase> phrases, const TimeSpans& working) {
  std::vector<size_t> spoken;
  for (size_t next = 0; next < phrases.size(); ++next) {
    if (!phrases[next].is_line()) continue;
    // Once a take has gone, the one before it is compared with the good one too.
    for (size_t staying = 0; (staying = judge_lines_before(next, spoken, phrases, working)) < spoken.size();)
      spoken.resize(staying);
    spoken.push_back(next);
  }
}

}  // namespace sav
