#include "story/tightening.h"

#include <array>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "narration/words.h"
#include "timeline/shot_clock.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr FrameRate kHundredths{100, 1};

/// A take in which each word lasts 0.3 s.
class SpokenTake {
 public:
  SpokenTake& says(const std::string& text, Time pause = 800ms, float chatter = 0.01F) {
    const std::vector<std::string_view> words = split_words(text);
    const TimeSpan span = pass(pause, 300ms * std::ssize(words));
    evidence_.sentences.push_back(
        {{span, text, spread_words(words, span)}, /*is_understood=*/true, chatter, 1 - chatter, (1 - chatter) / 2});
    if (pause == 0s) evidence_.bursts.back().span.end = span.end;
    if (pause > 0s) evidence_.bursts.push_back({span, span.length() * 2 / 3});
    return *this;
  }
  SpokenTake& chats(const std::string& text) { return says(text, 800ms, 0.95F); }
  /// Makes one caption of the last `count` sentences, with the sounds between them.
  SpokenTake& captioned(int count) {
    std::vector<RatedSentence>& sentences = evidence_.sentences;
    Utterance& caption = sentences[sentences.size() - count].said;
    for (const RatedSentence& part : std::span(sentences).last(count - 1)) {
      caption.words.insert(caption.words.end(), part.said.words.begin(), part.said.words.end());
      caption.span.end = part.said.span.end;
    }
    for (Word& word : caption.words) word.is_estimated = true;
    sentences.resize(sentences.size() - count + 1);
    return *this;
  }
  SpokenTake& works(Time length) {
    evidence_.moving.push_back(evidence_.working.emplace_back(pass(0s, length)));
    return *this;
  }
  SpokenTake& sounds(Time length, Time voiced, Time pause = 400ms) {
    evidence_.bursts.push_back({pass(pause, length), voiced});
    return *this;
  }

  [[nodiscard]] Tightening tightened() const { return tighten(evidence_, kHundredths); }
  [[nodiscard]] const StoryEvidence& evidence() const { return evidence_; }

  /// "reason: words" for each.
  [[nodiscard]] std::vector<std::string> outtakes() const {
    std::vector<std::string> listed;
    for (const NotedRange& range : tightened().outtakes) listed.push_back(range.reason + ": " + range.text);
    return listed;
  }

 private:
  TimeSpan pass(Time pause, Time length) {
    evidence_.span.end += pause + length;
    return {evidence_.span.end - length, evidence_.span.end};
  }

  StoryEvidence evidence_;
};

TEST(Tightening, TheLastTakeOfALineStays) {
  const std::string line = "Glue the lid to the box.";
  EXPECT_THAT(SpokenTake().says(line).says("So glue the lid to your box.").says(line).outtakes(),
              ElementsAre("earlier take: " + line + " So glue the lid to your box."));
}

TEST(Tightening, EachLevelTakesThePausesFromItsLengthOnAndNoWord) {
  SpokenTake take;
  take.says("Glue the lid.", 100ms).says("Hold it shut.", 500ms).says("Sand each edge.", 900ms);
  take.says("Paint it red.", 2s).says("Then fit both hinges.", 4s);
  for (const auto& [level, pauses] : {std::pair{3000ms, 1}, {1300ms, 2}, {700ms, 3}}) {
    const std::vector<NotedRange> gone = tighten(take.evidence(), kHundredths, level).dead_time;
    EXPECT_THAT(gone, SizeIs(pauses));
    for (const Burst& burst : take.evidence().bursts)
      EXPECT_THAT(intersection_of({kHundredths.nearest_frames(burst.span)}, frames_of(gone)), IsEmpty());
  }
}

TEST(Tightening, NothingIsCutOutOfASentenceWhoseWordTimesAreEstimated) {
  SpokenTake take;
  take.says("Let us begin.").says("We lay a dark slate").sounds(500ms, 450ms).says("floor over all of it.");
  EXPECT_THAT(take.outtakes(), ElementsAre("filler: "));
  EXPECT_THAT(take.captioned(2).outtakes(), IsEmpty());
  EXPECT_THAT(take.tightened().doubts, SizeIs(1));
  const std::string line = "Glue the lid to the box.";
  EXPECT_THAT(SpokenTake().says(line).captioned(1).says(line).captioned(1).outtakes(), SizeIs(1));
}

TEST(Tightening, AFalseStartGoesThoughItWasGivenAFullStop) {
  EXPECT_THAT(SpokenTake().says("All you need is two.").says("All you need is 2 cups of flour.").outtakes(),
              ElementsAre("false start: All you need is two."));
}

TEST(Tightening, AFalseStartThatRunsOnFromAGoodLineIsMarked) {
  SpokenTake take;
  take.says("That is my routine.").says("Today I clean the", 0s).says("Today I clean the whole house.");
  EXPECT_THAT(take.outtakes(), IsEmpty());
  const std::vector<NotedRange> doubts = take.tightened().doubts;
  ASSERT_THAT(doubts, SizeIs(1));
  EXPECT_EQ(doubts[0].text, "Today I clean the");
  EXPECT_THAT(doubts[0].reason, ::testing::HasSubstr("no pause"));
}

TEST(Tightening, ADashMarksAFalseStart) {
  EXPECT_THAT(SpokenTake().says("Mark it out with—").says("Mark it out with an awl.").outtakes(),
              ElementsAre("false start: Mark it out with—"));
}

TEST(Tightening, ALineThatBreaksOffNeedOnlyBeginAlikeOrSayNothingNew) {
  for (const auto& [start, line] : std::vector<std::pair<std::string, std::string>>{
           {"So you're gonna grab a...", "Grab some hair at the front."},
           {"Now we loosen it, which is like when you kind of...", "Now we loosen it by tugging each loop."}}) {
    EXPECT_THAT(SpokenTake().says(start).says(line).outtakes(), ElementsAre("false start: " + start));
  }
}

TEST(Tightening, WhatLiesBetweenTwoTakesOfALineIsChatterUnlessWorkDoes) {
  const std::string line = "Trim the front edge with light cuts.", remark = "My sleeve was over it.";
  EXPECT_THAT(SpokenTake().says(line).says(remark, 800ms, 0.6F).says(line).outtakes(), SizeIs(2));
  EXPECT_THAT(SpokenTake().says(line).works(9s).says(remark, 800ms, 0.6F).says(line).outtakes(), IsEmpty());
}

TEST(Tightening, SimilarStepsAreNoRetake) {
  for (const auto& [first, second] : std::vector<std::pair<std::string, std::string>>{
           {"Tighten the bolt on the left side.", "Tighten the bolt on the right side."},
           {"Drill a hole of fifteen millimetres here.", "Drill a hole of fifty millimetres here."},
           {"Turn the big screw clockwise until it stops.", "Turn the big screw anticlockwise until it stops."},
           {"Pour the sugar into the bowl.", "Pour the brown sugar into the bowl."},
           {"Fold it over and press it down.", "Then fold it over and press it down."},
           {"Put some glue along the inside.", "Put some glue along the outside."},
           {"Now we add in the carrots.", "Now we add in the onions."},
           {"Glue the panel to part A.", "Glue the panel to part B."},
           {"Knit two.", "Knit two together."},
           {"Fold it over and press it down.", "One more, fold it over and press it down."},
           {"Slowly increase the heat a little.", "Slowly decrease the heat a little."},
           {"sand the board on the left", "sand the board on the right"},
           {"Be careful not to scratch that.", "Press here to stop recording."},
           {"Knit two, purl two.", "Knit two, purl two."}}) {
    EXPECT_THAT(SpokenTake().says(first).says(second).outtakes(), IsEmpty()) << first;
  }
}

TEST(Tightening, AWrongLineGoesOnlyIfItIsDisowned) {
  const std::string wrong = "Add two spoons of salt to the flour.", right = "Add one spoon of salt to the flour.";
  EXPECT_THAT(SpokenTake().says(wrong).chats("No, let me say that again.").says(right).outtakes(),
              ElementsAre("earlier take: " + wrong, "chatter: No, let me say that again."));
  const Tightening unsure = SpokenTake().says(wrong).chats("Is the door shut?").says(right).tightened();
  ASSERT_EQ(unsure.outtakes.size(), 1);
  ASSERT_EQ(unsure.doubts.size(), 1);
  EXPECT_EQ(unsure.doubts[0].text, wrong);
}

TEST(Tightening, ATakeGoesWithItsStumble) {
  for (const auto& [line, stumble, clean] : std::vector<std::array<std::string, 3>>{
           {"Pin the wrong sides together.", "No, right sides.", "Pin the right sides together, like so."},
           {"Now wait ten minutes before you,", "hours, I mean.", "Now wait ten hours before you grout."},
           {"Wipe it with a tack cloth.", "Attack, a tack cloth.", "Wipe it with a tack cloth."}}) {
    EXPECT_THAT(SpokenTake().says(line).says(stumble, 300ms).says(clean).outtakes(),
                ElementsAre(fmt::format("earlier take: {} {}", line, stumble)));
  }
}

TEST(Tightening, AnAfterthoughtIsNoStumble) {
  for (const auto& [line, afterthought, next] : std::vector<std::array<std::string, 3>>{
           {"Add a pinch of salt,", "just a pinch.", "Add a pinch of pepper."},
           {"Tighten the bolt on the left,", "right?", "Tighten the bolt on the right."},
           {"Glue the panel on the left,", "not the right.", "Glue the panel on the right."},
           {"Stir in half of the flour,", "then the sugar.", "Stir in half of the sugar."},
           {"Cut the ribbon in half,", "with the scissors.", "Cut the paper in half with the scissors."},
           {"Add two cups of flour,", "sorry, three cups of flour.", "Stir it well."},
           {"Add two cups of flour,", "sorry, three cups.", "Add three cups of sugar."}}) {
    EXPECT_THAT(SpokenTake().says(line).says(afterthought, 300ms).says(next).outtakes(), IsEmpty()) << line;
  }
}

TEST(Tightening, ATakeIsKnownByItsSoundThoughItWasMisheard) {
  EXPECT_THAT(SpokenTake().says("Photo Carpoh on the...").says("Put a capo on the first fret.").outtakes(),
              ElementsAre("false start: Photo Carpoh on the..."));
  const std::string opening = "We just keep going back and buying the ";
  EXPECT_THAT(SpokenTake().says(opening + "eye drops.").says(opening + "IA drops.").outtakes(), SizeIs(1));
  EXPECT_THAT(SpokenTake().says("Now dip the tip in.").says("Now dip the tab in.").outtakes(), IsEmpty());
}

TEST(Tightening, ATakeGoesThoughAFalseStartFollowsIt) {
  const std::string line = "Fold the edge down, press it, and fold it again.",
                    start = "Fold the edge down, press it, and...";
  EXPECT_THAT(SpokenTake().says(line).says(start).says(line).outtakes(),
              ElementsAre("earlier take: " + line, "false start: " + start));
}

TEST(Tightening, ALineThatIsAskedForAgainMayBeReworded) {
  const std::string vague = "Then you kind of do those back up to 25 or so.",
                    exact = "Torque both bolts to 25 foot pounds.";
  EXPECT_THAT(SpokenTake().says(vague).chats("Nah, one more.").says(exact).outtakes(), SizeIs(2));
  EXPECT_THAT(SpokenTake().says(vague).chats("Is the dog barking again?").says(exact).outtakes(), SizeIs(1));
}

TEST(Tightening, ALineThatRecursAfterWorkIsAStep) {
  const std::string line = "At the end of the row, turn your work.";
  const Tightening found = SpokenTake().says(line).works(20s).says(line).tightened();
  EXPECT_THAT(found.outtakes, IsEmpty());
  EXPECT_LT(total_length(frames_of(found.dead_time)), 150);
}

TEST(Tightening, ARemarkAfterWorkTakesBackNoStep) {
  const std::string line = "A touch of wax, a drop of water, and small circles.", remark = "Oh no, wrong cloth.";
  EXPECT_THAT(SpokenTake().says(line).works(20s).chats(remark).says(line).outtakes(),
              ElementsAre("chatter: " + remark));
}

TEST(Tightening, AWarningThatIsRepeatedStays) {
  EXPECT_THAT(SpokenTake().says("No metal.").says("Seriously, no metal.", 300ms).outtakes(), IsEmpty());
}

TEST(Tightening, AWordInWhichNoPitchWasFoundStaysWithItsLine) {
  EXPECT_THAT(
      SpokenTake().says("Hats on.", 200ms).sounds(400ms, 0s, 800ms).says("Gloves on.", 600ms).tightened().dead_time,
      IsEmpty());
}

TEST(Tightening, AWaitShrinksToABreathAndNoWordIsTouched) {
  const Tightening found = SpokenTake().says("Let it rest.", 5s).says("Now slice it.", 43s).tightened();
  EXPECT_THAT(found.dead_time, ElementsAre(NotedRange{{0, 480}, "before the start"}, NotedRange{{620, 4870}, "pause"}));
}

TEST(Tightening, WorkThatIsOnlyHeardStays) {
  EXPECT_THAT(SpokenTake().says("Saw it off.", 200ms).sounds(9s, 0s).says("Now sand it.", 400ms).tightened().dead_time,
              IsEmpty());
}

TEST(Tightening, AFillerGoesWhetherOrNotItWasTranscribed) {
  EXPECT_THAT(
      SpokenTake().says("Stir it.").says("Ummm,").says("Taste it.").sounds(500ms, 400ms).says("Serve it.").outtakes(),
      ElementsAre("filler: Ummm,", "filler: "));
}

TEST(Tightening, ChatterThatRunsIntoAStepIsMarkedAndNotCut) {
  const Tightening found = SpokenTake().chats("Are we rolling?").says("Peel the onion.", 0s).tightened();
  EXPECT_THAT(found.outtakes, IsEmpty());
  ASSERT_EQ(found.doubts.size(), 1);
  EXPECT_EQ(found.doubts[0].text, "Are we rolling?");
}

TEST(Tightening, SpeechThatWasNotTranscribedStays) {
  StoryEvidence evidence = SpokenTake().says("Mix it.").chats("Oh.").evidence();
  evidence.bursts.back().span.end = evidence.span.end += 3s;
  EXPECT_THAT(tighten(evidence, kHundredths).outtakes, IsEmpty());
}

TEST(Tightening, OnlyLongSilencesPlayFast) {
  const SpokenTake take = SpokenTake().says("Knead it.").works(3s).says("Go on.").works(20s).says("Done.");
  EXPECT_THAT(long_silences(take.evidence(), {{0, 2690}}, kHundredths, 4), ElementsAre(FrameSpan{632, 2608}));
}

}  // namespace
}  // namespace sav
