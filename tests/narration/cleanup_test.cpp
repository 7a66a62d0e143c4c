#include "narration/cleanup.h"

#include <array>
#include <random>

#include <gmock/gmock.h>

#include "narration/sentences.h"
#include "narration/words.h"
#include "print.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;

CleanNarration clean(std::vector<RawUtterance> utterances) { return clean_up({std::move(utterances)}); }

std::string speech_in(const char* text) {
  const Narration narration = clean({{1, 0s, 2s, text}}).narration;
  return narration.empty() ? "" : narration[0].text;
}

TEST(CleanUp, RepairsBrokenCuesAndSaysWhere) {
  const CleanNarration result =
      clean({{2, 10s, 12s, "b"}, {6, 8s, 11s, "a"}, {10, 13s, 13s, "c"}, {14, 20s, 5s, "d"}, {18, 30s, 31s, " "}});
  EXPECT_THAT(result.narration, ElementsAre(Utterance{{8s, 10s}, "a"}, Utterance{{10s, 12s}, "b"},
                                            Utterance{{13s, 14s}, "c"}, Utterance{{20s, 21s}, "d"}));
  EXPECT_EQ(result.repairs,
            "dropped 1 cue without text (line 18); ended 1 cue early to remove an overlap (line 6); estimated the end "
            "of 2 cues that did not end after the start (lines 10, 14); moved 1 cue into order (line 6)");
}

TEST(CleanUp, SaysNothingOfASoundFile) {
  EXPECT_EQ(clean({{1, 0s, 2s, "Fold."}, {2, 2s, 40s, "[Music]"}, {3, 40s, {}, "Press."}}).repairs, "");
}

TEST(CleanUp, JoinsCuesThatStartTogether) {
  EXPECT_THAT(clean({{1, 1s, 2s, "Ready?"}, {2, 1s, 2s, "Ready?"}, {3, 1s, 3s, "Yes."}}).narration,
              ElementsAre(Utterance{{1s, 3s}, "Ready? Yes."}));
}

TEST(CleanUp, DoesNotSqueezeACueInFrontOfAnInterjection) {
  EXPECT_THAT(clean({{1, 1s, 5s, "Now push the pin through the outer plate."}, {2, 1500ms, 2s, "Right."}}).narration,
              ElementsAre(Utterance{{1s, 5s}, "Now push the pin through the outer plate. Right."}));
}

TEST(CleanUp, DropsSoundTagsButNotAsides) {
  for (const char* sound : {"[BLANK_AUDIO]", " (upbeat music)", "♪ la la ♪", "♪♪♪", "*sizzling*", "...",
                            "[door creaks]", "(dog barks)", "[音楽]", "[ __ ]", "[♪♪♪]"}) {
    EXPECT_EQ(speech_in(sound), "") << sound;
  }
  EXPECT_EQ(speech_in("[SPEAKER_00]: Fold [Music] it (LAUGHS)\n- Why?\n>> So."), "Fold it Why? So.");
  EXPECT_EQ(speech_in("[Ann] Fold (...) it. >> Why?[SPEAKER_TURN]"), "Fold it. Why?");
  EXPECT_EQ(speech_in("(speaker 0) Fold it [drill whirring] now"), "Fold it now");
  EXPECT_EQ(speech_in("Add flour\n(about two cups)"), "Add flour (about two cups)");
}

TEST(CleanUp, KeepsBracketsThatAreSpoken) {
  for (const char* speech : {"Add flour (about two cups) - 2*3*4", "take a[i] and b[0][1]", "press [Ctrl] and [C]",
                             "[Enter] confirms it", "[1, 2, 3]", "an empty list []", "glue the pipe (PVC) in",
                             "(Optional) Add salt.", "(And that's it.)", "(or use butter)", "shift x >> 2",
                             "call play(music) next", "*args and *kwargs", "lift it (the music stand) off"}) {
    EXPECT_EQ(speech_in(speech), speech);
  }
}

TEST(CleanUp, KeepsWordTimesAroundASoundTag) {
  const Narration narration = clean({{1, 0s, 9s, "[Music] Fold", {{0, 0s, 8s}, {8, 8s, 9s}}}}).narration;
  EXPECT_THAT(narration, ElementsAre(Utterance{{8s, 9s}, "Fold", {{{8s, 9s}, "Fold"}}}));
}

TEST(CleanUp, KeepsAPhraseSaidOverAndOver) {
  std::vector<RawUtterance> utterances(10, {.text = "Knit one, purl one."});
  for (int i = 0; i < 10; ++i) utterances[i].begin = i * 2s;
  EXPECT_EQ(clean(utterances).narration.size(), 10);
  EXPECT_EQ(speech_in("Tap, tap, tap, tap, tap, tap, tap."), "Tap, tap, tap, tap, tap, tap, tap.");
}

TEST(CleanUp, ShortensACueThatSwallowedThePauseBeforeIt) {
  EXPECT_THAT(clean({{1, 30s, 64s, "Now fold the edge."}}).narration,
              ElementsAre(Utterance{{61500ms, 64s}, "Now fold the edge."}));
  EXPECT_EQ(clean({{1, 30s, 64s, "Now fold", {{0, 30s, 63s}, {4, 63s, 64s}}}}).narration.at(0).span,
            (TimeSpan{61s, 64s}));
}

TEST(CleanUp, DoesNotTakeALongChineseCueForOneWord) {
  EXPECT_EQ(clean({{1, 0s, 12s, "现在我们把面团放在桌子上然后慢慢地把它揉成一个圆形"}}).repairs, "");
}

TEST(CleanUp, DoesNotTakeASlowChineseClauseForAPause) {
  EXPECT_EQ(clean({{1, 1s, 5s, "切洋葱。", {{0, 1s, 2s}, {6, 4s, 5s}}}}).narration.at(0).span, (TimeSpan{1s, 5s}));
}

RawNarration random_draft(std::mt19937& random) {
  constexpr std::array kTexts = {"fold ", "it, ", "flat. ", "[Music] ", "好。", "(", "\n"};
  const auto time = [&] { return Time(random() % 30 * (random() % 4 == 0 ? 1 : 1'000'000)); };
  const auto maybe_time = [&] { return random() % 4 == 0 ? std::nullopt : std::optional(time()); };
  RawNarration raw{std::vector<RawUtterance>(random() % 8)};
  for (RawUtterance& utterance : raw.utterances) {
    utterance = {.begin = time(), .end = maybe_time()};
    const bool marked = random() % 2 == 0;
    for (size_t words = random() % 12; words > 0; --words) {
      if (marked && random() % 3 != 0) utterance.marks.push_back({utterance.text.size(), time(), maybe_time()});
      utterance.text += kTexts[random() % kTexts.size()];
    }
  }
  return raw;
}

/// Checks what Narration promises, and returns all its text.
std::string check_promises(const Narration& narration) {
  std::string all;
  Time now{};
  for (const Utterance& utterance : narration) {
    EXPECT_TRUE(utterance.span.begin >= now && !utterance.span.empty() && !utterance.text.empty());
    now = utterance.span.begin;
    std::string joined;
    for (const Word& word : utterance.words) {
      EXPECT_TRUE(now <= word.span.begin && word.span.begin <= word.span.end && word.span.end <= utterance.span.end);
      now = word.span.end;
      append_word(joined, word.text);
    }
    EXPECT_TRUE(utterance.words.empty() || joined == utterance.text);
    now = utterance.span.end;
    append_word(all, utterance.text);
  }
  return all;
}

TEST(CleanUp, GivesAnOrderlyNarrationForAnyDraft) {
  for (int seed = 0; seed < 3000 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Narration narration = clean_up(random_draft(random)).narration;
    EXPECT_EQ(check_promises(to_sentences(narration)), check_promises(narration));
    Time now{};
    for (const TimeSpan& span : spoken_spans(narration)) {
      EXPECT_TRUE(span.begin >= now && !span.empty());
      now = span.end;
    }
  }
}

}  // namespace
}  // namespace sav
