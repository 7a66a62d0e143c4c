#include "narration/words.h"

#include <algorithm>
#include <array>

#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utf8.h>

#include "core/text.h"
#include "core/unicode.h"

namespace sav {
namespace {

template <class... Texts>
constexpr auto views(Texts... texts) {
  return std::array{std::string_view(texts)...};
}

/// The punctuation of Chinese and Japanese, which no space follows.
constexpr auto kWideMarks = views("。", "！", "？", "，", "、", "；", "：");
constexpr auto kSentenceMarks = views(".", "!", "?", "…", "。", "！", "？", "।", "؟");
constexpr auto kClauseMarks = views(",", ";", ":", "—", "–", "--", "，", "、", "；", "：", "،");
constexpr auto kClosers = views("\"", "'", ")", "”", "’", "»");
constexpr auto kAbbreviations = views("mr.", "mrs.", "ms.", "dr.", "st.", "vs.", "e.g.", "i.e.", "approx.", "tsp.",
                                      "tbsp.", "oz.", "lb.", "lbs.", "ft.");

/// The length in bytes of the mark that `text` ends with; 0 if it ends with none of `marks`.
size_t trailing(std::string_view text, std::span<const std::string_view> marks) {
  const auto found = std::ranges::find_if(marks, [&](std::string_view mark) { return text.ends_with(mark); });
  return found == marks.end() ? 0 : found->size();
}

std::string_view without_closers(std::string_view word) {
  while (const size_t length = trailing(word, kClosers)) word.remove_suffix(length);
  return word;
}

/// Removes the first character from `text` and returns it. It is negative for bytes that are not UTF-8.
UChar32 take_character(std::string_view& text) {
  if (text.empty()) return U_SENTINEL;
  UChar32 character = 0;
  size_t length = 0;
  U8_NEXT(text.data(), length, text.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro.
  text.remove_prefix(length);
  return character;
}

/// Han and kana, with the punctuation that goes with them.
bool is_han_or_kana(UChar32 character) {
  const auto is_in = [&](UScriptCode script) { return uscript_hasScript(character, script) != 0; };
  return u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH) == U_EA_WIDE &&
         std::ranges::any_of(std::array{USCRIPT_HAN, USCRIPT_HIRAGANA, USCRIPT_KATAKANA}, is_in);
}

/// How long a word takes to say, in letters. A kana or Han character is a syllable, and an accent adds nothing.
size_t spoken_length(std::string_view word) {
  constexpr size_t kSyllableLetters = 3;
  size_t length = 0;
  while (!word.empty()) {
    const UChar32 character = take_character(word);
    const bool is_accent = u_getIntPropertyValue(character, UCHAR_SCRIPT) == USCRIPT_INHERITED;
    if (!is_accent) length += is_han_or_kana(character) ? kSyllableLetters : 1;
  }
  return length;
}

}  // namespace

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    std::string_view word = text.substr(0, 0);
    while (!text.empty() && trailing(word, kWideMarks) == 0 && !u_isUWhiteSpace(take_character(text))) {
      word = {word.begin(), text.begin()};
    }
    if (!word.empty()) words.push_back(word);
  }
  return words;
}

void append_word(std::string& text, std::string_view word) {
  if (!text.empty() && trailing(text, kWideMarks) == 0) text += ' ';
  text += word;
}

std::string normalized_word(std::string_view word) {
  std::string bare = fold_case(word.substr(0, word.size() - trailing(word, kWideMarks)));
  std::erase_if(bare, [](unsigned char c) { return c < 0x80 && (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  return bare;
}

std::vector<std::string> normalized_words(std::string_view text) {
  std::vector<std::string> words;
  for (const std::string_view word : split_words(text)) {
    if (std::string bare = normalized_word(word); !bare.empty()) words.push_back(std::move(bare));
  }
  return words;
}

bool is_in_list(std::string_view word, std::string_view list) {
  return list.find(' ' + std::string(word) + ' ') != std::string_view::npos;
}

bool begins_with_capital(std::string_view text) { return u_isUUppercase(take_character(text)); }

bool begins_in_lower_case(std::string_view text) { return u_isULowercase(take_character(text)); }

bool has_lower_case(std::string_view text) {
  while (!text.empty() && !begins_in_lower_case(text)) take_character(text);
  return !text.empty();
}

int count_words(std::string_view text) {
  int count = 0;
  for (std::string_view word : split_words(text)) {
    int syllables = 0;
    while (!word.empty()) syllables += is_han_or_kana(take_character(word)) ? 1 : 0;
    count += std::max(1, syllables / 2);
  }
  return count;
}

bool ends_sentence(std::string_view word) {
  return trailing(without_closers(word), kSentenceMarks) > 0 && std::ranges::count(kAbbreviations, to_lower(word)) == 0;
}

bool ends_clause(std::string_view word) {
  return ends_sentence(word) || trailing(without_closers(word), kClauseMarks) > 0;
}

std::vector<Word> spread_words(std::span<const std::string_view> words, TimeSpan span) {
  constexpr size_t kBreathLetters = 3;
  std::vector<Interval<size_t>> letters;
  size_t next = 0;
  for (const std::string_view word : words) {
    letters.push_back({next, next + spoken_length(word) + 1});
    next = letters.back().end + (ends_clause(word) ? kBreathLetters : 0);
  }
  const auto time_at = [&](size_t letter) {
    return span.begin + std::chrono::round<Time>(span.length() * (static_cast<double>(letter) / letters.back().end));
  };
  std::vector<Word> spread(words.size());
  for (size_t i = 0; i < words.size(); ++i) {
    spread[i] = {{time_at(letters[i].begin), time_at(letters[i].end)}, std::string(words[i])};
  }
  return spread;
}

bool is_filler_word(std::string_view word) {
  std::string letters = normalized_word(word);
  // "Mm" alone may be millimetres.
  letters.erase(std::unique(letters.begin(), letters.end()), letters.end());
  return !letters.empty() && is_in_list(letters, " um uh uhm erm ah ahm eh ehm hm äh ähm euh ");
}

}  // namespace sav
