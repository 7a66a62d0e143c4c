#include "story/shortening.h"

#include <algorithm>
#include <cmath>

#include <gmock/gmock.h>

#include "core/seeds.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;

constexpr FrameRate kRate{10, 1};

std::vector<RatedSentence> sentences_at(const std::vector<TimeSpan>& spans) {
  std::vector<RatedSentence> sentences(spans.size());
  for (size_t i = 0; i < spans.size(); ++i) sentences[i].said = {spans[i], "Said."};
  return sentences;
}

/// One value for each 2 s.
FrameSet keep(const std::vector<double>& scores, int64_t frames, double cohesion = 0,
              const std::vector<TimeSpan>& sentences = {}) {
  return shorten({.stretches = {{0, 20 * std::ssize(scores)}}}, kRate, sentences_at(sentences),
                 [&](Time time) { return scores[time / 2s]; }, {frames, 2s, cohesion});
}

TEST(Shortening, WithoutCohesionKeepsTheBestSegments) {
  EXPECT_THAT(keep({0, 9, 7, 0, 0, 8, 0, 0}, 40), ElementsAre(FrameSpan{20, 40}, FrameSpan{100, 120}));
}

TEST(Shortening, CohesionPrefersANeighbourThatIsNearlyAsGood) {
  EXPECT_THAT(keep({0, 9, 7, 0, 0, 8, 0, 0}, 40, 0.2), ElementsAre(FrameSpan{20, 60}));
}

TEST(Shortening, KeepsASentenceWholeWithABreathAfterIt) {
  EXPECT_THAT(keep({0, 9, 0, 0, 0, 0}, 20, 0, {{2500ms, 5550ms}}), ElementsAre(FrameSpan{20, 58}));
}

TEST(Shortening, KeepsOnePieceHoweverLittleIsAskedFor) {
  EXPECT_THAT(keep({0, 0, 9, 0}, 1), ElementsAre(FrameSpan{40, 60}));
}

TEST(Shortening, TakesStepsThenWhatIsSeenThenTalkAndDeadTimeLast) {
  std::vector<RatedSentence> sentences = sentences_at({{250ms, 1750ms}, {6250ms, 7750ms}});
  sentences[0].is_understood = sentences[1].is_understood = true;
  sentences[1].key_step = 0.8F;
  const ShortFootage footage{.stretches = {{0, 80}}, .dead = {{20, 40}}};
  const auto best = [&](int64_t frames) {
    return shorten(footage, kRate, sentences, [](Time time) { return -to_seconds(time); }, {frames, 2s});
  };
  EXPECT_THAT(best(20), ElementsAre(FrameSpan{60, 80}));
  EXPECT_THAT(best(40), ElementsAre(FrameSpan{40, 80}));
  EXPECT_THAT(best(60), ElementsAre(FrameSpan{0, 20}, FrameSpan{40, 80}));
}

TEST(Shortening, WhatIsHeldStaysAndCountsTowardsTheLength) {
  const ShortFootage footage{.stretches = {{0, 100}}, .held = {{80, 100}}};
  EXPECT_THAT(shorten(footage, kRate, {}, [](Time time) { return -to_seconds(time); }, {40, 2s}),
              ElementsAre(FrameSpan{0, 20}, FrameSpan{80, 100}));
}

TEST(Shortening, HoldsLengthSentencesAndFootageOnRandomShoots) {
  constexpr FrameRate kNtsc{30'000, 1001};
  for (uint64_t seed = 0; seed < 300; ++seed) {
    uint64_t draws = 0;
    const auto below = [&](int64_t limit) { return static_cast<int64_t>(derived_seed(seed, draws++) % limit); };
    const FrameSet stretches{{-below(100), 900 + below(100)}, {1200, 3000 + below(100)}};
    std::vector<TimeSpan> sentences;
    for (Time begin = 0s; begin < 100s; begin = sentences.back().end + below(3) * 1ms * below(2500)) {
      sentences.push_back({begin, begin + 300ms + 1ms * below(9000)});
    }
    const ShorteningOptions options{200 + below(2400), 2s, 0.1 * below(4)};
    const FrameSet kept = shorten(
        {stretches}, kNtsc, sentences_at(sentences), [&](Time time) { return std::sin(seed + to_seconds(time)); },
        options);

    int64_t total = 0;
    for (const FrameSpan part : kept) {
      const FrameSpan stretch = span_at(stretches, part.begin).value_or(FrameSpan{});
      ASSERT_EQ(part.overlap(stretch), part) << "seed " << seed;
      ASSERT_GE(kNtsc.time_of(part.length()), options.least_piece) << "seed " << seed;
      for (const int64_t cut : {part.begin, part.end}) {
        const auto is_split = [&](TimeSpan sentence) {
          return kNtsc.nearest_frame(sentence.begin) < cut && cut < kNtsc.nearest_frame(sentence.end);
        };
        ASSERT_TRUE(cut == stretch.begin || cut == stretch.end || std::ranges::none_of(sentences, is_split))
            << "seed " << seed;
      }
      total += part.length();
    }
    const Time longest = std::ranges::max(sentences, {}, &TimeSpan::length).length();
    ASSERT_LE(kNtsc.time_of(std::abs(total - options.frames)), longest) << "seed " << seed;
  }
}

}  // namespace
}  // namespace sav
