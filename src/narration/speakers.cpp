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
constexpr std::string_view kAnnouncements =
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
  constexpr size_t kMostWords = 5, kMostBytes = 60;
  if (name.size() > kMostBytes || name.find_first_of("?!\"[=") != std::string_view::npos) return NameShape::kNone;
  std::vector<std::string_view> words = split_words(name.substr(0, name.find(" (")));  // "Ann Lee (she/her)".
  if (words.empty()) return NameShape::kNone;
  const bool is_numbered = words.size() > 1 && (words.back().size() == 1 || parse_number(words.back()));
  if (is_numbered) words.pop_back();
  std::string first = bare_word(words.front());
  first.erase(first.find_last_not_of("0123456789") + 1);
  const std::string last = bare_word(words.back());
  const bool is_plain_word = words.size() == 1 && !is_numbered && name.front() >= 'a' && name == first;  // "speaker".
  if (is_among(first, kPlaceholders) && !is_plain_word && (words.size() == 1 || last == "speaker")) {
    return NameShape::kPlaceholder;
  }
  if (is_among(first, kAnnouncements) || is_among(first, kAmounts) ||
      is_among(last, " note tip tips step warning question ")) {
    return NameShape::kNone;
  }
  const auto suits_a_name = [](std::string_view word) {
    return begins_with_capital(word) || begins_beyond_ascii(word) ||
           is_among(word, " al bin da de del den der di dos la le van von y ");
  };
  if (words.size() > kMostWords || !std::ranges::all_of(words, suits_a_name) ||
      std::ranges::none_of(words, begins_with_capital)) {
    return NameShape::kAnyWords;
  }
  if (name.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos) return NameShape::kCapitals;
  return is_numbered ? NameShape::kAnyWords : NameShape::kProper;  // "Layer 2".
}

/// Words at the start of a line that may be a label.
struct Lead {
  DraftCue* cue = nullptr;
  Interval<size_t> bytes;  ///< With the colon.
  std::string name;
  NameShape shape = NameShape::kNone;
  bool before_sentence = false;  ///< "Ann: Now fold", but not "Flour: two cups".
  bool recurs = false;

  void blank_out() const { cue->text.replace(bytes.begin, bytes.length(), bytes.length(), ' '); }
};

void add_lead(DraftCue& cue, std::string_view name, size_t end, std::vector<Lead>& leads) {
  constexpr size_t kFirstWordBytes = 30;
  const NameShape shape = shape_of(name);
  if (shape == NameShape::kNone) return;
  const std::string_view after = trim(std::string_view(cue.text).substr(end, kFirstWordBytes));
  const bool before_sentence = begins_with_capital(after) && !is_among(bare_word(split_words(after).front()), kAmounts);
  leads.push_back(
      {&cue, {static_cast<size_t>(name.data() - cue.text.data()), end}, std::string(name), shape, before_sentence});
}

void mark_recurring(std::vector<Lead>& leads) {
  std::map<std::vector<std::string>, int> counts;
  for (const Lead& lead : leads) ++counts[bare_words(lead.name)];
  for (Lead& lead : leads) lead.recurs = counts[bare_words(lead.name)] > 1;
}

std::vector<Lead> leads_before_colons(Draft& draft) {
  std::vector<Lead> leads;
  for (DraftCue& cue : draft.cues) {
    for (std::string_view line : split(cue.text, '\n')) {
      line.remove_prefix(std::min(line.find_first_not_of(" \t->"), line.size()));
      const size_t colon = std::min(line.find(':'), line.find("："));
      if (colon == std::string_view::npos) continue;
      const size_t end = colon + (line[colon] == ':' ? 1 : std::string_view("：").size());
      // Not "10:30", "std::vector" or "https://".
      if (line[colon] == ':' && end < line.size() && line[end] != ' ' && line[end] != '\t') continue;
      add_lead(cue, trim(line.substr(0, colon)), line.data() - cue.text.data() + end, leads);
    }
  }
  mark_recurring(leads);
  return leads;
}

}  // namespace

void remove_speaker_labels(Draft& draft) {
  const std::vector<Lead> leads = leads_before_colons(draft);
  const auto is_name = [](const Lead& lead) { return lead.shape >= NameShape::kCapitals; };
  const auto names = std::ranges::count_if(leads, is_name);
  const bool on_most_cues = 2 * leads.size() > draft.cues.size();
  const bool throughout = on_most_cues && 2 * std::ranges::count_if(leads, &Lead::recurs) > std::ssize(leads);
  // A transcript that names its speakers names the first.
  const bool from_the_start = names > 0 && leads.front().cue == &draft.cues.front() && is_name(leads.front());
  const auto is_label = [&](const Lead& lead) {
    if (lead.shape == NameShape::kPlaceholder) return true;
    if (lead.shape == NameShape::kAnyWords) return throughout && lead.recurs;
    if (lead.shape == NameShape::kCapitals) return throughout || lead.recurs || lead.before_sentence;
    const bool has_company = names > 1 || (on_most_cues && lead.name.find(' ') != std::string::npos);
    return throughout || ((from_the_start || on_most_cues) && (lead.recurs || (lead.before_sentence && has_company)));
  };
  for (const Lead& lead : leads) {
    if (is_label(lead)) lead.blank_out();
  }
}

void remove_speaker_lines(Draft& draft) {
  std::vector<Lead> leads;
  for (DraftCue& cue : draft.cues) {
    const size_t end = std::min(cue.text.find('\n'), cue.text.size());
    const std::string_view line = trim(std::string_view(cue.text).substr(0, end));
    if (!line.empty() && !ends_clause(line)) add_lead(cue, line, end, leads);
  }
  mark_recurring(leads);
  // The first line of a two-line caption can look like a name too, but not in most captions.
  const auto is_likely = [](const Lead& lead) {
    if (lead.bytes.end == lead.cue->text.size()) return false;
    if (lead.shape == NameShape::kAnyWords) return lead.recurs && begins_beyond_ascii(lead.name);
    if (lead.shape == NameShape::kCapitals) return lead.recurs;
    return lead.shape == NameShape::kPlaceholder || lead.recurs || lead.before_sentence;
  };
  const bool on_most_cues = 2 * std::ranges::count_if(leads, is_likely) > std::ssize(draft.cues);
  for (const Lead& lead : leads) {
    const bool is_above_speech = lead.bytes.end < lead.cue->text.size();
    const bool is_name = is_likely(lead) || (lead.shape >= NameShape::kCapitals && (is_above_speech || lead.recurs));
    if (on_most_cues ? is_name : lead.shape == NameShape::kPlaceholder && is_above_speech) lead.blank_out();
  }
}

bool looks_like_a_name(std::string_view text) { return shape_of(text) >= NameShape::kCapitals; }

}  // namespace sav
