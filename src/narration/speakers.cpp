#include "narration/speakers.h"

#include <algorithm>
#include <map>

#include "core/text.h"
#include "narration/words.h"

namespace sav {
namespace {

/// What editors and recognisers call a speaker whose name they lack.
constexpr std::string_view kPlaceholders =
    " speaker unknown narrator interviewer sprecher unbekannt intervenant locuteur inconnu hablante orador "
    "desconocido 話者 不明 说话人 发言者 ";
/// Words that people say before a colon.
constexpr std::string_view kHeadingWords =
    " again also alternatively answer attention back bonus bottom careful caution chapter cons day done example "
    "finally first front hint important ingredients input last lastly left lesson listen look materials method mistake "
    "next note notes now number ok okay option optional output part phase problem pros ps question reason remember "
    "reminder repeat result right round row rule safety second section side so solution stage step stop summary then "
    "third tip tips today tools top trick update wait warning watch "
    "achtung hinweis schritt tipp wichtig astuce conseil étape remarque consejo dica importante nota paso passo ";
constexpr std::string_view kAmounts = " one two three four five six seven eight nine ten half ";

/// From the least like a name to the most.
enum class NameShape { kNone, kAnyWords, kCapitals, kProper, kPlaceholder };

bool begins_beyond_ascii(std::string_view word) { return static_cast<unsigned char>(word.front()) >= 0x80; }

NameShape shape_of(std::string_view name) {
  constexpr size_t kMaxWords = 5, kMaxBytes = 60;
  if (name.size() > kMaxBytes || name.find_first_of("?!\"[=") != std::string_view::npos) return NameShape::kNone;
  std::vector<std::string_view> words = split_words(name.substr(0, name.find(" (")));  // "Ann Lee (she/her)".
  if (words.empty()) return NameShape::kNone;
  const bool is_numbered = words.size() > 1 && (words.back().size() == 1 || parse_number(words.back()));
  if (is_numbered) words.pop_back();
  std::string first = normalized_word(words.front());
  first.erase(first.find_last_not_of("0123456789") + 1);
  const std::string last = normalized_word(words.back());
  // In lower case and without a number, "speaker" is an ordinary word.
  const bool is_plain_word = words.size() == 1 && !is_numbered && begins_in_lower_case(name) && name == first;
  if (is_in_list(first, kPlaceholders) && !is_plain_word && (words.size() == 1 || last == "speaker")) {
    return NameShape::kPlaceholder;
  }
  if (is_in_list(first, kHeadingWords) || is_in_list(first, kAmounts) ||
      is_in_list(last, " note tip tips step warning question ")) {
    return NameShape::kNone;
  }
  const auto suits_a_name = [](std::string_view word) {
    return begins_with_capital(word) || (begins_beyond_ascii(word) && !begins_in_lower_case(word)) ||
           is_in_list(word, " al bin da de del den der di dos la le van von y ");
  };
  if (words.size() > kMaxWords || !std::ranges::all_of(words, suits_a_name) ||
      std::ranges::none_of(words, begins_with_capital)) {
    return NameShape::kAnyWords;
  }
  if (!has_lower_case(name)) return NameShape::kCapitals;
  return is_numbered ? NameShape::kAnyWords : NameShape::kProper;  // "Layer 2".
}

/// Words at the start of a line that may be a speaker's name.
struct Candidate {
  RawUtterance* utterance = nullptr;
  Interval<size_t> bytes;  ///< With the colon.
  std::string name;
  NameShape shape = NameShape::kNone;
  bool before_sentence = false;  ///< "Ann: Now fold", but not "Flour: two cups".
  bool recurs = false;

  void blank_out() const { utterance->text.replace(bytes.begin, bytes.length(), bytes.length(), ' '); }
};

void add_candidate(RawUtterance& utterance, std::string_view name, size_t end, std::vector<Candidate>& candidates) {
  constexpr size_t kFirstWordBytes = 30;
  const NameShape shape = shape_of(name);
  if (shape == NameShape::kNone) return;
  const std::string_view after = trim(std::string_view(utterance.text).substr(end, kFirstWordBytes));
  const bool before_sentence =
      begins_with_capital(after) && !is_in_list(normalized_word(split_words(after).front()), kAmounts);
  candidates.push_back({&utterance,
                        {static_cast<size_t>(name.data() - utterance.text.data()), end},
                        std::string(name),
                        shape,
                        before_sentence});
}

void mark_recurring(std::vector<Candidate>& candidates) {
  std::map<std::vector<std::string>, int> counts;
  for (const Candidate& candidate : candidates) ++counts[normalized_words(candidate.name)];
  for (Candidate& candidate : candidates) candidate.recurs = counts[normalized_words(candidate.name)] > 1;
}

std::vector<Candidate> candidates_before_colons(RawNarration& raw) {
  std::vector<Candidate> candidates;
  for (RawUtterance& utterance : raw.utterances) {
    for (std::string_view line : split(utterance.text, '\n')) {
      line.remove_prefix(std::min(line.find_first_not_of(" \t->"), line.size()));
      const size_t colon = std::min(line.find(':'), line.find("："));
      if (colon == std::string_view::npos) continue;
      const size_t end = colon + (line[colon] == ':' ? 1 : std::string_view("：").size());
      // Not "10:30", "std::vector" or "https://".
      if (line[colon] == ':' && end < line.size() && line[end] != ' ' && line[end] != '\t') continue;
      add_candidate(utterance, trim(line.substr(0, colon)), line.data() - utterance.text.data() + end, candidates);
    }
  }
  mark_recurring(candidates);
  return candidates;
}

}  // namespace

void remove_speaker_labels(RawNarration& raw) {
  const std::vector<Candidate> candidates = candidates_before_colons(raw);
  const auto is_name = [](const Candidate& candidate) { return candidate.shape >= NameShape::kCapitals; };
  const auto names = std::ranges::count_if(candidates, is_name);
  const bool on_most_cues = 2 * candidates.size() > raw.utterances.size();
  const bool throughout =
      on_most_cues && 2 * std::ranges::count_if(candidates, &Candidate::recurs) > std::ssize(candidates);
  // A transcript that names its speakers names the first.
  const bool from_the_start =
      names > 0 && candidates.front().utterance == &raw.utterances.front() && is_name(candidates.front());
  const auto is_label = [&](const Candidate& candidate) {
    if (candidate.shape == NameShape::kPlaceholder) return true;
    if (candidate.shape == NameShape::kAnyWords) return throughout && candidate.recurs;
    if (candidate.shape == NameShape::kCapitals) return throughout || candidate.recurs || candidate.before_sentence;
    const bool has_other_names = names > 1 || (on_most_cues && candidate.name.find(' ') != std::string::npos);
    return throughout ||
           ((from_the_start || on_most_cues) && (candidate.recurs || (candidate.before_sentence && has_other_names)));
  };
  for (const Candidate& candidate : candidates) {
    if (is_label(candidate)) candidate.blank_out();
  }
}

void remove_speaker_lines(RawNarration& raw) {
  std::vector<Candidate> candidates;
  for (RawUtterance& utterance : raw.utterances) {
    const size_t end = std::min(utterance.text.find('\n'), utterance.text.size());
    const std::string_view line = trim(std::string_view(utterance.text).substr(0, end));
    if (!line.empty() && !ends_clause(line)) add_candidate(utterance, line, end, candidates);
  }
  mark_recurring(candidates);
  // The first line of a two-line caption can look like a name too, but not in most captions.
  const auto is_likely = [](const Candidate& candidate) {
    if (candidate.bytes.end == candidate.utterance->text.size()) return false;
    if (candidate.shape == NameShape::kAnyWords) return candidate.recurs && begins_beyond_ascii(candidate.name);
    if (candidate.shape == NameShape::kCapitals) return candidate.recurs;
    return candidate.shape == NameShape::kPlaceholder || candidate.recurs || candidate.before_sentence;
  };
  const bool on_most_cues = 2 * std::ranges::count_if(candidates, is_likely) > std::ssize(raw.utterances);
  for (const Candidate& candidate : candidates) {
    const bool is_above_speech = candidate.bytes.end < candidate.utterance->text.size();
    const bool is_name =
        is_likely(candidate) || (candidate.shape >= NameShape::kCapitals && (is_above_speech || candidate.recurs));
    if (on_most_cues ? is_name : candidate.shape == NameShape::kPlaceholder && is_above_speech) candidate.blank_out();
  }
}

bool looks_like_a_name(std::string_view text) { return shape_of(text) >= NameShape::kCapitals; }

}  // namespace sav
