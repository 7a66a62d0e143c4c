#include "story/transcript.h"

#include <algorithm>

#include "narration/sentences.h"
#include "narration/words.h"

namespace sav {

std::vector<SpokenLine> to_transcript(const Narration& narration) {
  std::vector<SpokenLine> lines;
  for (const Utterance& sentence : to_sentences(narration)) {
    SpokenLine& line = lines.emplace_back(sentence.span, sentence.text);
    for (const Word& word : sentence.words) line.word_times.push_back(word.span);
    line.estimated = std::ranges::any_of(sentence.words, &Word::is_estimated);
  }
  return lines;
}

Narration to_narration(const std::vector<SpokenLine>& transcript) {
  Narration narration;
  for (const SpokenLine& line : transcript) {
    const std::vector<Word> words = words_of(line);
    if (words.empty() || line.span.empty()) continue;
    narration.push_back({line.span, line.text, words.size() == line.word_times.size() ? words : std::vector<Word>()});
  }
  return narration;
}

std::vector<Word> words_of(const SpokenLine& line) {
  const std::vector<std::string_view> texts = split_words(line.text);
  if (texts.size() != line.word_times.size())
    return texts.empty() ? std::vector<Word>() : spread_words(texts, line.span);
  std::vector<Word> words(texts.size());
  for (size_t i = 0; i < words.size(); ++i) words[i] = {line.word_times[i], std::string(texts[i]), line.estimated};
  return words;
}

}  // namespace sav
