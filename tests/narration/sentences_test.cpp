#include "narration/sentences.h"

#include <gmock/gmock.h>

#include "narration/words.h"
#include "print.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;

std::vector<std::string> sentences_in(const Narration& narration) {
  std::vector<std::string> texts;
  for (const Utterance& utterance : to_sentences(narration)) texts.push_back(utterance.text);
  return texts;
}

/// Unpunctuated words of 300 ms each, with a hesitation before the one at `pause_at`.
Narration patter(int count, int pause_at, Time pause) {
  Narration narration;
  for (int i = 0; i < count; ++i) {
    const Time begin = i * 300ms + (i >= pause_at ? pause : 0s);
    narration.push_back({{begin, begin + 300ms}, "word"});
  }
  return narration;
}

TEST(Sentences, FollowPunctuationAcrossCues) {
  // The second utterance is 12 letters long with its spaces and its breath, so each takes 100 ms.
  EXPECT_THAT(to_sentences({{{0s, 1s}, "Fold"}, {{1s, 2200ms}, "it. Glue"}, {{2500ms, 3s}, "it!"}}),
              ElementsAre(Utterance{{0s, 1400ms}, "Fold it."}, Utterance{{1700ms, 3s}, "Glue it!"}));
}

TEST(Sentences, ShareTimeByLettersInAnyScript) {
  for (const std::string word : {"Cafe.", "Caf\u00E9.", "Cafe\u0301.", "Кафе.", "茶a."}) {
    EXPECT_EQ(spread_words(split_words(word + " now"), {0s, 13s}).back().span.length(), 4s) << word;
  }
}

TEST(Words, AreFoundAndComparedInAnyScript) {
  EXPECT_THAT(split_words(" a\u00A0b\u3000好了，继续。c\xFF d "),
              ElementsAre("a", "b", "好了，", "继续。", "c\xFF", "d"));
  EXPECT_EQ(count_words("これを半分に折る now"), 5);
  EXPECT_THAT(normalized_words("ÉTAPE: - Музыка!"), ElementsAre("étape", "музыка"));
  EXPECT_TRUE(begins_with_capital("Émile"));
  EXPECT_FALSE(begins_with_capital("茶"));
  EXPECT_FALSE(has_lower_case("ИВАН 2"));
  EXPECT_TRUE(has_lower_case("Иван"));
}

TEST(Sentences, UseWordTimes) {
  const Word fold{{0s, 200ms}, "Fold."};
  const Word glue{{3s, 4s}, "Glue."};
  EXPECT_THAT(to_sentences({{{0s, 4s}, "Fold. Glue.", {fold, glue}}}),
              ElementsAre(Utterance{fold.span, "Fold.", {fold}}, Utterance{glue.span, "Glue.", {glue}}));
}

TEST(Sentences, SeeThroughAbbreviationsDecimalsAndQuotes) {
  EXPECT_THAT(sentences_in({{{0s, 6s}, "Add 1.5 tsp. salt. Say \"when.\" 好了，继续。切开。"}}),
              ElementsAre("Add 1.5 tsp. salt.", "Say \"when.\"", "好了，继续。", "切开。"));
}

TEST(Sentences, AreJoinedAgainWherePunctuationShowsTheirEnd) {
  Narration speech = patter(40, 20, 100ms);
  EXPECT_EQ(whole_sentence_spans(to_sentences(speech)).size(), 2U);
  speech.back().text = "end.";
  EXPECT_EQ(to_sentences(speech).size(), 2U);
  EXPECT_THAT(whole_sentence_spans(to_sentences(speech)), ElementsAre(TimeSpan{0s, 12100ms}));
  EXPECT_EQ(whole_sentence_spans({{{0s, 1s}, "Well"}, {{2s, 3s}, "fold it."}}).size(), 2U);
  speech = patter(200, 0, 0s);
  speech.back().text = "end.";
  EXPECT_EQ(whole_sentence_spans(to_sentences(speech)).size(), to_sentences(speech).size());
}

TEST(Sentences, EndAtAPause) {
  EXPECT_THAT(sentences_in(patter(3, 2, 1s)), ElementsAre("word word", "word"));
  EXPECT_THAT(sentences_in(patter(3, 2, 900ms)), ElementsAre("word word word"));
}

TEST(Sentences, DivideUnpunctuatedSpeechWhereItHesitates) {
  const std::vector<std::string> sentences = sentences_in(patter(200, 9, 400ms));
  EXPECT_EQ(count_words(sentences.at(0)), 9);
  for (const std::string& sentence : sentences) {
    EXPECT_THAT(count_words(sentence), ::testing::AllOf(::testing::Ge(5), ::testing::Le(30)));
  }
}

TEST(SpokenSpans, AreTimedWordsOrElseClauses) {
  const Narration narration = {{{0s, 2s}, "Now fold", {{{0s, 1s}, "Now"}, {{1500ms, 2s}, "fold"}}},
                               {{10s, 12s}, "Glue it, then go"},
                               {{20s, 21s}, "on"}};
  EXPECT_THAT(spoken_spans(narration), ElementsAre(TimeSpan{0s, 1s}, TimeSpan{1500ms, 2s}, TimeSpan{10s, 10900ms},
                                                   TimeSpan{11200ms, 12s}, TimeSpan{20s, 21s}));
}

}  // namespace
}  // namespace sav
