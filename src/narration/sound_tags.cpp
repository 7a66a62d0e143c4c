#include "narration/sound_tags.h"

#include <algorithm>

#include "core/text.h"
#include "narration/markup.h"
#include "narration/words.h"

namespace sav {
namespace {

/// What captioners and recognisers write, and YouTube's three tags in its commonest languages.
constexpr std::string_view kSoundWords =
    " applause applauding beeping blankaudio breathing buzzing cheering chuckles chuckling clapping clears clicking "
    "coughing coughs crosstalk drilling exhales gasps giggles groans grunts hammering humming inaudible indistinct "
    "inhales laugh laughing laughs laughter music noise pause rustling sawing scoffs sighing sighs silence singing "
    "sizzling sneezes sniffs snorts sound speakerturn tapping unintelligible whirring whispering whispers whistling "
    "musik applaus gelächter musique applaudissements rires música aplausos risas risadas musica applausi risate "
    "muziek muzyka müzik музыка аплодисменты смех 音楽 拍手 笑い 音乐 音樂 掌声 음악 박수 웃음 संगीत موسيقى ";
/// An aside that is spoken tends to begin with one of these, and the name of a sound does not.
constexpr std::string_view kAsideOpeners =
    " a about also an and around as at but by for from i if in it its just like no not of on one optional or roughly "
    "see so that thats the this to two we with yes you your ";

/// Where in its utterance some text stands.
struct TagPlace {
  bool starts_cue = true, starts_line = true;
  bool follows_sentence = true;
  bool touches_word = false;
};

bool names_a_sound(std::string_view tag) {
  constexpr size_t kMaxWords = 3;
  // Resolve's pause, YouTube's bleep, and music.
  if (is_in_list(trim(tag), " ... … __ ") || tag.starts_with("♪")) return true;
  const std::vector<std::string> words = normalized_words(tag);
  if (words.empty() || words.size() > kMaxWords || is_in_list(words.front(), kAsideOpeners)) return false;
  const bool numbers_speaker =
      words.front().starts_with("speaker") && tag.find_first_of("0123456789?") != std::string_view::npos;
  return numbers_speaker || is_in_list(words.front(), kSoundWords) || is_in_list(words.back(), kSoundWords);
}

/// Whether the tag is a few words that do not look like a sentence, a spoken aside or code.
bool could_name_a_sound(std::string_view tag) {
  constexpr size_t kMaxWords = 5;
  const std::vector<std::string> words = normalized_words(tag);
  return !words.empty() && words.size() <= kMaxWords && words.front().size() > 1 &&
         !is_in_list(words.front(), kAsideOpeners) && tag.find_first_of("0123456789.?!=") == std::string_view::npos;
}

/// The length of the bracketed tag that `rest` begins with; 0 if the brackets hold speech.
size_t bracketed_length(std::string_view rest, std::string_view open, std::string_view close, const TagPlace& place) {
  const std::optional<std::string_view> tag = enclosed(rest, open, close);
  if (!tag || place.touches_word) return 0;
  const size_t length = tag->size() + open.size() + close.size();
  std::string_view after = rest.substr(length);
  const bool is_square = open == "[";
  if (after.starts_with(':') && place.starts_line && is_square && tag->size() > 1) return length + 1;  // A speaker.
  if (names_a_sound(*tag)) return length;
  if (!place.starts_line || !could_name_a_sound(*tag)) return 0;
  after.remove_prefix(std::min(after.find_first_not_of(' '), after.size()));
  const bool fills_line = after.empty() || after.starts_with('\n') || after.starts_with(open);
  const bool stands_apart = is_square ? fills_line || begins_with_capital(after) : fills_line && place.starts_cue;
  return stands_apart && place.follows_sentence ? length : 0;
}

/// The length of the sound tag that `rest` begins with; 0 if it begins with speech.
size_t sound_tag_length(std::string_view rest, const TagPlace& place) {
  if (const auto name = enclosed(rest, "[[", "]]"); name && names_a_sound(*name)) return name->size() + 4;  // WhisperX.
  if (rest.starts_with('[')) return bracketed_length(rest, "[", "]", place);
  if (rest.starts_with('(')) return bracketed_length(rest, "(", ")", place);
  if (rest.starts_with('*')) return bracketed_length(rest, "*", "*", place);
  for (const std::string_view note : {"♪", "♫"}) {
    if (const auto lyrics = enclosed(rest, note, note)) return lyrics->size() + 2 * note.size();
    if (rest.starts_with(note)) return note.size();
  }
  if (rest.starts_with(">>") && (place.starts_line || place.follows_sentence)) return rest.starts_with(">>>") ? 3 : 2;
  return place.starts_line && rest.starts_with("- ") ? 2 : 0;
}

void advance(TagPlace& place, char kept) {
  const bool is_space = kept == ' ' || kept == '\n' || kept == '\t';
  place.starts_cue = place.starts_cue && is_space;
  place.starts_line = kept == '\n' || (place.starts_line && is_space);
  if (!is_space) place.follows_sentence = kept == '.' || kept == '?' || kept == '!';
  // Chinese and Japanese put no space before a tag.
  place.touches_word = kept == ']' || kept == ')' || kept == '_' || (kept >= '0' && kept <= '9') ||
                       (kept >= 'a' && kept <= 'z') || (kept >= 'A' && kept <= 'Z');
}

}  // namespace

void remove_sound_tags(RawUtterance& utterance) {
  std::string speech;
  std::vector<TimeMark> marks;
  auto mark = utterance.marks.begin();
  TagPlace place;
  for (size_t at = 0; at < utterance.text.size();) {
    const size_t tag_length = sound_tag_length(std::string_view(utterance.text).substr(at), place);
    const char kept = tag_length > 0 ? ' ' : utterance.text[at];
    at += std::max<size_t>(tag_length, 1);
    for (; mark != utterance.marks.end() && mark->offset < at; ++mark) {
      if (tag_length == 0) marks.push_back({speech.size(), mark->begin, mark->end});
    }
    speech += kept;
    advance(place, kept);
  }
  utterance.text = std::move(speech);
  utterance.marks = std::move(marks);
}

}  // namespace sav
