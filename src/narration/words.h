#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "narration/narration.h"

namespace sav {

/// Views into `text`, with their punctuation. Chinese and Japanese have no spaces, so there a "word" is a clause.
std::vector<std::string_view> split_words(std::string_view text);

/// Adds a word to a text, after a space where the script has spaces.
void append_word(std::string& text, std::string_view word);

/// In lower case and without punctuation.
std::string bare_word(std::string_view word);

/// The bare form of each word that has one.
std::vector<std::string> bare_words(std::string_view text);

/// Whether `word` is in `list`, which has a space before and after each of its words.
bool is_among(std::string_view word, std::string_view list);

/// Whether the text begins with one of A to Z.
bool begins_with_capital(std::string_view text);

/// How many English words take as long to say: two Chinese or Japanese characters count as one.
int count_words(std::string_view text);

/// Whether the word closes with a full stop, a question mark or the like, and is no abbreviation.
bool ends_sentence(std::string_view word);

/// Whether the word ends a sentence, or closes with a comma or the like.
bool ends_clause(std::string_view word);

/// Shares `span` among `words` by their length, and leaves a breath after each clause.
std::vector<Word> spread_words(std::span<const std::string_view> words, TimeSpan span);

}  // namespace sav
