#include "narration/words.h"

#include <algorithm>
#include <array>

#include "core/text.h"

namespace sav {
namespace {

template <class... Texts>
constexpr auto views(Texts... texts) {
  return std::array{std::string_view(texts)...};
}

constexpr auto kSpaces = views(" ", "\t", "\n", "\u00A0", "\u3000");
constexpr auto kWideMarks = views("。", "！", "？", "，", "、", "；", "：");
constexpr auto kSentenceMarks = views(".", "!", "?", "…", "。", "！", "？", "।", "؟");
constexpr auto kClauseMarks = views(",", ";", ":", "—", "–", "--", "，", "、", "；", "：", "،");
constexpr auto kClosers = views("\"", "'", ")", "”", "’", "»");
constexpr auto kAbbreviations = views("mr.", "mrs.", "ms.", "dr.", "st.", "vs.", "e.g.", "i.e.", "approx.", "tsp.",
                                      "tbsp.", "oz.", "lb.", "lbs.", "ft.");

/// The length of the one of `marks` that `text` begins or ends with; 0 if there is none.
size_t leading(std::string_view text, std::span<const std::string_view> marks) {
  const auto found = std::ranges::find_if(marks, [&](std::string_view mark) { return text.starts_with(mark); });
  return found == marks.end() ? 0 : found->size();
}

size_t trailing(std::string_view text, std::span<const std::string_view> marks) {
  const auto found = std::ranges::find_if(marks, [&](std::string_view mark) { return text.ends_with(mark); });
  return found == marks.end() ? 0 : found->size();
}

std::string_view without_closers(std::string_view word) {
  while (const size_t length = trailing(word, kClosers)) word.remove_suffix(length);
  return word;
}

/// The first byte of a character from U+3000 to U+9FFF: kana and Han.
bool begins_unspaced_character(unsigned char byte) { return byte >= 0xE3 && byte <= 0xE9; }

/// How long a word takes to say, in letters. A kana or Han character is a syllable, and an accent adds nothing.
size_t spoken_length(std::string_view word) {
  constexpr size_t kSyllableLetters = 3;
  size_t length = 0;
  for (const unsigned char byte : word) {
    const bool continues_character = (byte & 0xC0U) == 0x80;
    const bool begins_accent = byte == 0xCC || byte == 0xCD;  // From U+0300.
    if (!continues_character && !begins_accent) length += begins_unspaced_character(byte) ? kSyllableLetters : 1;
  }
  return length;
}

}  // namespace

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    size_t length = 0;
    while (length < text.size() && leading(text.substr(length), kSpaces) == 0 &&
           trailing(text.substr(0, length), kWideMarks) == 0) {
      ++length;
    }
    if (length > 0) words.push_back(text.substr(0, length));
    text.remove_prefix(length + leading(text.substr(length), kSpaces));
  }
  return words;
}

void append_word(std::string& text, std::string_view word) {
  if (!text.empty() && trailing(text, kWideMarks) == 0) text += ' ';
  text += word;
}

std::string bare_word(std::string_view word) {
  std::string bare = to_lower(word.substr(0, word.size() - trailing(word, kWideMarks)));
  std::erase_if(bare, [](unsigned char c) { return c < 0x80 && (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  return bare;
}

std::vector<std::string> bare_words(std::string_view text) {
  std::vector<std::string> words;
  for (const std::string_view word : split_words(text)) {
    if (std::string bare = bare_word(word); !bare.empty()) words.push_back(std::move(bare));
  }
  return words;
}

bool is_among(std::string_view word, std::string_view list) {
  return list.find(' ' + std::string(word) + ' ') != std::string_view::npos;
}

bool begins_with_capital(std::string_view text) { return !text.empty() && text[0] >= 'A' && text[0] <= 'Z'; }

int count_words(std::string_view text) {
  int count = 0;
  for (const std::string_view word : split_words(text)) {
    count += std::max(1, static_cast<int>(std::ranges::count_if(word, begins_unspaced_character) / 2));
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

}  // namespace sav
