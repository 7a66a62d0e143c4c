#include "story/restatement.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "narration/words.h"

namespace sav {
namespace {

using Tokens = std::vector<std::string>;

/// "And", "then" and "now" are not among them: they announce that a step comes again.
constexpr std::string_view kEmptyWords =
    " a an the so okay ok well just like really very actually basically gonna going to i im ill we were you youre your "
    "my "
    "our it its is are this that thats these those of do go ahead alright ";
constexpr std::string_view kNumberWords =
    " zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred half quarter ";

constexpr std::string_view kPartWords =
    " left right first second third other next last top bottom front back upper lower inner outer inside outside ";

/// The word without the dots or the dash that show where a line broke off.
std::string_view without_break_mark(std::string_view word) {
  for (const std::string_view mark : {"...", "…", "—", "–", "-"}) {
    if (word.ends_with(mark)) return word.substr(0, word.size() - mark.size());
  }
  return word;
}

/// A word that a recogniser writes in two ways, such as a small number, is given one spelling.
Tokens tokens_of(std::span<const Word> words) {
  static const Tokens small{"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"};
  Tokens tokens;
  for (const Word& word : words) {
    const std::string token = normalized_word(without_break_mark(word.text));
    tokens.push_back(token.size() == 1 && token[0] >= '0' && token[0] <= '9' ? small[token[0] - '0']
                     : token == "10"                                         ? "ten"
                     : token == "till"                                       ? "until"
                                                                             : token);
  }
  return tokens;
}

bool is_empty_word(const std::string& token) {
  return token.empty() || is_filler_word(token) || is_in_list(token, kEmptyWords);
}

bool is_number(const std::string& token) {
  return token.find_first_of("0123456789") != std::string::npos || is_in_list(token, kNumberWords);
}

/// The consonants of English words, with one letter for those that a recogniser confuses.
std::string sound_of(std::span<const std::string> tokens) {
  constexpr std::string_view kLetters = "bcdfgjklmnpqrstvxz", kSounds = "pktfkjklnnpkrstfss";
  std::string sound;
  for (const std::string& token : tokens) {
    for (const char letter : token) {
      const size_t at = kLetters.find(letter);
      if (at != std::string_view::npos && !sound.ends_with(kSounds[at])) sound += kSounds[at];
    }
  }
  return sound;
}

bool has_any(std::span<const std::string> tokens, std::string_view list) {
  return std::ranges::any_of(tokens, [&](const std::string& token) { return is_in_list(token, list); });
}

/// The edit distances from `a` to each beginning of `b`, from the empty one to the whole.
std::vector<size_t> letter_distances(const std::string& a, const std::string& b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
    }
  }
  return row;
}

/// Whether one run of words in place of another leaves the meaning as it was.
bool is_slip(std::span<const std::string> earlier, std::span<const std::string> later) {
  const auto meaning_of = [](std::span<const std::string> tokens, bool whole) {
    std::string letters;
    for (const std::string& token : tokens) letters += whole || !is_empty_word(token) ? token : "";
    return letters;
  };
  if (meaning_of(earlier, /*whole=*/false) == meaning_of(later, /*whole=*/false)) return true;
  const std::string a = meaning_of(earlier, /*whole=*/true), b = meaning_of(later, /*whole=*/true);
  if (a == b || (is_in_list(a, " in and ") && is_in_list(b, " in and ")) || a + "s" == b || a == b + "s") return true;
  if (std::ranges::any_of(earlier, is_number) && std::ranges::any_of(later, is_number)) return false;
  // Opposites often differ only in how they begin, as "increase" and "decrease" do.
  const bool is_ascii = std::ranges::all_of(a + b, [](unsigned char letter) { return letter < 0x80; });
  if (!is_ascii || std::min(a.size(), b.size()) < 4 || a.substr(0, 2) != b.substr(0, 2) || a.ends_with(b) ||
      b.ends_with(a))
    return false;
  return 3 * letter_distances(a, b).back() <= std::max(a.size(), b.size());
}

/// Whether two runs of words are spelled differently but sound much the same, as "eye" and "IA" do.
bool is_misheard(std::span<const std::string> earlier, std::span<const std::string> later) {
  const auto is_plain_word = [](const std::string& token) {
    return token.size() > 1 && !is_number(token) && !is_in_list(token, kPartWords) &&
           !is_in_list(token, " in on out up off not ") &&
           std::ranges::all_of(token, [](char letter) { return letter >= 'a' && letter <= 'z'; });
  };
  return !earlier.empty() && !later.empty() && std::ranges::all_of(earlier, is_plain_word) &&
         std::ranges::all_of(later, is_plain_word) && sound_of(earlier) == sound_of(later);
}

/// Aligns `a` with the beginning of `b`.
Restatement align(const Tokens& a, const Tokens& b) {
  std::vector costs(a.size() + 1, std::vector<int>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      costs[i][j] = i == 0 || j == 0 ? static_cast<int>(2 * (i + j))
                                     : std::min({costs[i - 1][j] + 2, costs[i][j - 1] + 2,
                                                 costs[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? -1 : 2)});
    }
  }
  // On a tie the longest counts, so that a word in place of the last one is seen.
  size_t j = costs.back().rend() - std::min_element(costs.back().rbegin(), costs.back().rend()) - 1, i = a.size();
  Restatement result{.length = j, .is_same = true};
  // Two long steps seldom differ only by words that sound alike.
  const bool is_long = a.size() >= 8;
  for (size_t a_end = i, b_end = j;;) {
    const bool is_equal = i > 0 && j > 0 && a[i - 1] == b[j - 1] && costs[i][j] == costs[i - 1][j - 1] - 1;
    if (is_equal || i + j == 0) {
      const std::span was = std::span(a).subspan(i, a_end - i), is = std::span(b).subspan(j, b_end - j);

      result.names_other_part = result.names_other_part || has_any(was, kPartWords) || has_any(is, kPartWords);
      // A long line may be begun a little earlier the second time, but not with "and again".
      const bool is_lead_in = !is_equal && was.empty() && is.size() <= 2 && a.size() >= 7 && !has_any(is, kPartWords) &&
                              !has_any(is, " and then now again another more same also dont never not ");
      const bool is_link = was.size() + is.size() == 1 && (is_equal ? has_any(was, " and ") || has_any(is, " and ")
                                                                    : has_any(was, " and then now but "));
      result.is_same =
          result.is_same && (is_lead_in || is_link || is_slip(was, is) || (is_long && is_misheard(was, is)));
      if (!is_equal) return result;
      result.equal_share += 1.0 / static_cast<double>(a.size());
      a_end = --i;
      b_end = --j;
    } else if (i > 0 && j > 0 && costs[i][j] == costs[i - 1][j - 1] + 2) {
      --i;
      --j;
    } else {
      --(i > 0 && costs[i][j] == costs[i - 1][j] + 2 ? i : j);
    }
  }
}

}  // namespace

Restatement compare_takes(std::span<const Word> earlier, std::span<const Word> later) {
  Tokens a = tokens_of(earlier);
  const Tokens b = tokens_of(later);
  double meant = 0, again = 0, equal = 0;
  for (const std::string& token : a) {
    const bool is_again = std::ranges::count(b, token) > 0;
    equal += is_again ? 1 : 0;
    meant += is_empty_word(token) ? 0 : 1;
    again += !is_empty_word(token) && is_again ? 1 : 0;
  }
  const auto opening = static_cast<size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  const double share = again / std::max(meant, 1.0);
  if (equal < std::max(2.0, 0.5 * static_cast<double>(a.size()))) return {.opening = opening, .share = share};
  Restatement result = align(a, b);
  result.opening = opening;
  result.share = share;
  a.pop_back();
  result.is_same_but_last = align(a, b).is_same;
  return result;
}

bool sounds_like_opening(std::span<const Word> earlier, std::span<const Word> later) {
  const std::string sound = sound_of(tokens_of(earlier));
  return sound.size() >= 6 && 4 * std::ranges::min(letter_distances(sound, sound_of(tokens_of(later)))) <= sound.size();
}

bool is_stumble_over(std::span<const Word> line, std::span<const Word> stumble, std::span<const Word> later) {
  constexpr std::string_view kCorrecting = " no sorry mean rather wait oops ";
  const Tokens a = tokens_of(line), b = tokens_of(later), added = tokens_of(stumble);
  const auto is_in = [](const Tokens& tokens, const std::string& token) {
    return std::ranges::count(tokens, token) > 0;
  };
  const bool goes_back =
      has_any(added, kCorrecting) || std::ranges::any_of(added, [&](const auto& token) { return is_in(a, token); });
  if (a.size() < 5 || !goes_back || has_any(added, " and then or but next also too not dont never before after "))
    return false;

  std::set<std::string> corrections, lost;
  for (const std::string& token : added) {
    if (!is_empty_word(token) && !is_in_list(token, kCorrecting) && !is_in(a, token))
      (is_in(b, token) ? corrections : lost).insert(token);
  }
  if (lost.size() <= 1 && align(a, b).is_same) return true;
  for (size_t i = 0; i < a.size() && lost.empty(); ++i) {
    for (const std::string& correction : corrections) {
      Tokens corrected = a;
      corrected[i] = correction;
      if (align(corrected, b).is_same) return true;
    }
  }
  return false;
}

bool leaves_sentence_open(const Word& word) {
  const std::string token = normalized_word(word.text);
  // A recogniser may put a full stop even after "the".
  if (without_break_mark(word.text) != word.text || is_in_list(token, " the and or but your my our because "))
    return true;
  return !ends_sentence(word.text) &&
         is_in_list(token, " a an to of its im youre youve were weve ill youll gonna until i we ");
}

}  // namespace sav
