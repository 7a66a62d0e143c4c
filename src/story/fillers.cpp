#include "story/fillers.h"

#include <algorithm>
#include <string>

#include "narration/words.h"

namespace sav {

using namespace std::chrono_literals;

void find_fillers(std::span<SpokenPhrase> phrases) {
  for (size_t i = 0; i < phrases.size(); ++i) {
    SpokenPhrase& phrase = phrases[i];
    std::string text;
    for (const Word& word : phrase.words) text += normalized_word(word.text);
    const bool leads_in =
        i + 1 < phrases.size() && !phrases[i + 1].words.empty() && phrases[i + 1].span.begin - phrase.span.end < 2s;
    // A filler alone says nothing of the language, and "um" is a word in German and Portuguese.
    const auto is_understood = [&](size_t at) {
      return at < phrases.size() && phrases[at].sentence != nullptr && phrases[at].sentence->is_understood;
    };
    const bool is_english = is_understood(i - 1) || is_understood(i + 1);
    const auto is_filler = [](const Word& word) { return is_filler_word(word.text); };
    if (text == "um" || text == "er" || text == "err"
            ? is_english
            : !phrase.words.empty() && std::ranges::all_of(phrase.words, is_filler))
      phrase.fault = kFiller;

    // One long vowel just before a line, which the recogniser passed over or took for a word that sounds like it.
    const double least_voiced = text.empty() ? 0.7 : 0.2;
    const bool is_vowel = phrase.span.length() >= 300ms && phrase.span.length() < 900ms &&
                          phrase.voiced > least_voiced * phrase.span.length();
    // A drawn-out first word may have been timed with the words after it.
    const bool is_unheard =
        text.empty() && leads_in && !ends_clause(phrases[i + 1].words.front().text) &&
        !is_in_list(normalized_word(phrases[i + 1].words.front().text), " so and now okay but well then i the ");
    if (leads_in && is_vowel &&
        (is_unheard || (is_english && is_in_list(text, " a i iam im ill oh or our are am arm em "))))
      phrase.fault = kFiller;
  }
}

}  // namespace sav
