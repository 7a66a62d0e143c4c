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

/// The word in a form for comparing: case-folded, and without ASCII punctuation or a closing Chinese or Japanese mark.
std::string normalized_word(std::string_view word);

/// normalized_word() of each word, without those that are all punctuation.
std::vector<std::string> normalized_words(std::string_view text);

/// Whether `word` is in `list`, which has a space before and after each of its words.
bool is_in_list(std::string_view word, std::string_view list);

/// "Um", "uh" and their like, however long they are drawn out.
bool is_filler_word(std::string_view word);

// Letter case, in any script that has it.
bool begins_with_capital(std::string_view text);
bool begins_in_lower_case(std::string_view text);
bool has_lower_case(std::string_view text);

/// How many English words take as long to say: two Chinese or Japanese characters count as one.
int count_words(std::string_view text);

/// Whether the word closes with a full stop, a question mark or the like, and is no abbreviation.
bool ends_sentence(std::string_view word);

/// Whether the word ends a sentence, or closes with a comma or the like.
bool ends_clause(std::string_view word);

/// Shares `span` among `words` by their length, and leaves a breath after each clause.
std::vector<Word> spread_words(std::span<const std::string_view> words, TimeSpan span);

}  // namespace sav
