#include "story/chatter.h"

#include <algorithm>
#include <regex>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "core/log_odds.h"
#include "narration/words.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

std::string plain_text(std::string_view text) { return fmt::to_string(fmt::join(normalized_words(text), " ")); }

/// A sentence, as the phrases that it was said in.
struct SaidLine {
  std::span<SpokenPhrase> phrases;
  double odds = 0;  ///< Log-odds of chatter.

  [[nodiscard]] const RatedSentence& sentence() const { return *phrases.front().sentence; }
  [[nodiscard]] TimeSpan span() const { return {phrases.front().span.begin, phrases.back().span.end}; }
};

std::vector<SaidLine> lines_of(std::span<SpokenPhrase> phrases) {
  std::vector<SaidLine> lines;
  for (auto phrase = phrases.begin(); phrase != phrases.end(); ++phrase) {
    if (phrase->sentence == nullptr || !phrase->fault.empty()) continue;
    if (lines.empty() || &lines.back().sentence() != phrase->sentence) lines.push_back({{phrase, phrase}});
    lines.back().phrases = {lines.back().phrases.begin(), std::next(phrase)};
  }
  return lines;
}

/// What people say on a set, and hardly ever to a viewer.
bool is_set_talk(const std::string& text) {
  static const std::regex patterns(
      R"(\b(let me|lemme|lets|ill|can i|can we) (just )?(say|take) (that|it) again\b|\b(let me|lemme|ill|can i|can we) (just )?(do|try) that (one |bit |line )?again$|)"
      R"(\b(let me|lemme|can i|can we) (just )?(start (over|again)|go again|rephrase)\b|\b(scratch|strike) that$|\bedit (that|this) (bit |part )?out\b|)"
      R"(\b(are we|you|is (it|this)( thing)?) (still )?(rolling|recording)$|^((ok|okay|and|right|alright) )*(cut|action|rolling|take (two|three|four|2|3|4))$|)"
      R"(\bthats a wrap$|\bstop (the )?(recording|camera)\b|\bdid (we|you) get (it|that)\b|\bwhere (was i|were we)$)");
  return std::regex_search(text, patterns);
}

}  // namespace

bool calls_for_retake(std::string_view text) {
  static const std::regex patterns(
      R"(\b(again|once more|one more (time|go|take)|start(ing)? over|from the top|redo|retake|take (two|2)|sorry|wrong|)"
      R"(scratch that|cut that|rephrase|i meant?|not right|messed|fluffed|oops|whoops)\b|^(oh |ugh |wait )?(no|nope)\b)");
  return std::regex_search(plain_text(text), patterns);
}

void find_fillers(std::span<SpokenPhrase> phrases) {
  for (size_t i = 0; i < phrases.size(); ++i) {
    SpokenPhrase& phrase = phrases[i];
    const auto is_filler = [](const Word& word) { return is_filler_word(word.text); };
    if (!phrase.words.empty() && std::ranges::all_of(phrase.words, is_filler)) phrase.fault = kFiller;

    // One long vowel just before a line, which the recogniser passed over or took for a word that sounds like it.
    std::string text;
    for (const Word& word : phrase.words) text += normalized_word(word.text);
    const bool leads_in =
        i + 1 < phrases.size() && !phrases[i + 1].words.empty() && phrases[i + 1].span.begin - phrase.span.end < 2s;
    const bool is_vowel =
        phrase.span.length() >= 300ms && phrase.span.length() < 1s && 2 * phrase.voiced > phrase.span.length();
    const bool is_english = phrase.sentence != nullptr && leads_in && phrases[i + 1].sentence->is_understood;
    if (leads_in && is_vowel &&
        (text.empty() || (is_english && is_in_list(text, " er err a i iam im ill oh or am arm um em "))))
      phrase.fault = kFiller;
  }
}

void find_chatter(std::span<SpokenPhrase> phrases) {
  std::vector<SaidLine> lines = lines_of(phrases);
  for (SaidLine& line : lines) {
    line.odds = logit(std::clamp<double>(line.sentence().chatter, 1e-3, 0.999));
    if (is_set_talk(plain_text(line.sentence().said.text))) line.odds = std::max(line.odds + 4, 2.0);
    spdlog::debug("chatter {:.2f} {:.2f} step {:.2f} at {:.2f} {:.2f}: {}", line.odds, line.sentence().chatter,
                  line.sentence().step, to_seconds(line.span().begin), to_seconds(line.span().end),
                  line.sentence().said.text);
  }
  for (const SaidLine& line : lines) {
    for (SpokenPhrase& phrase : line.phrases) {
      if (line.odds > 0 && phrase.fault.empty()) phrase.fault = kChatter;
    }
  }
}

}  // namespace sav
