#include "core/intervals.h"

#include <bitset>
#include <random>

#include <gtest/gtest.h>

#include "support/seeded_random.h"

namespace sav::testing {
namespace {

constexpr int kFrames = 32;

std::bitset<kFrames> frames_in(const std::vector<FrameSpan>& spans) {
  std::bitset<kFrames> frames;
  for (const FrameSpan span : spans) {
    for (int64_t frame = span.begin; frame < span.end; ++frame) frames.set(frame);
  }
  return frames;
}

TEST(Intervals, AUnionIsSortedJoinsWhatTouchesAndDropsWhatIsEmpty) {
  EXPECT_EQ(union_of<int64_t>({{8, 9}, {3, 5}, {6, 6}, {0, 3}, {1, 2}}), (FrameSet{{0, 5}, {8, 9}}));
}

TEST(Intervals, AgreeWithSetsOfFrames) {
  std::mt19937 random = seeded_random(1);
  const auto some_spans = [&] {
    std::vector<FrameSpan> spans(random() % 6);
    for (FrameSpan& span : spans) {
      span.begin = static_cast<int64_t>(random() % (kFrames - 8));
      span.end = span.begin + static_cast<int64_t>(random() % 9);
    }
    return spans;
  };
  for (int trial = 0; trial < 500; ++trial) {
    const std::vector<FrameSpan> spans = some_spans(), holes = some_spans();
    const FrameSet rest = without(union_of(spans), union_of(holes));
    ASSERT_EQ(frames_in(rest), frames_in(spans) & ~frames_in(holes));
    ASSERT_EQ(total_length(rest), static_cast<int64_t>(frames_in(rest).count()));
    ASSERT_EQ(union_of(rest), rest);
  }
}

}  // namespace
}  // namespace sav::testing
