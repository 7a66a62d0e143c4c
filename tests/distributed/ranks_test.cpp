#include "distributed/ranks.h"

#include <gmock/gmock.h>

#include "distributed/waiting.h"
#include "support/matchers.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using testing::fails_with;

/// The last rank on a machine, which sees the GPUs named by the letters of `seen`. The others have taken `taken`.
class LastRank : public Ranks {
 public:
  LastRank(const std::string& taken, const std::string& seen) {
    for (const char letter : taken) taken_.push_back({letter});
    std::vector<GpuInfo> visible;
    for (const char letter : seen) visible.push_back({{letter}});
    const auto others = static_cast<int>(taken.size());
    place(others, others + 1, others, others + 1);
    take_gpu(visible);
  }

 private:
  std::vector<std::byte> gather_bytes(std::span<const std::byte> bytes, size_t /*item_size*/) override {
    const std::span<const std::byte> theirs = std::as_bytes(std::span(taken_));
    std::vector<std::byte> all(theirs.begin(), theirs.end());
    all.insert(all.end(), bytes.begin(), bytes.end());
    return all;
  }

  std::vector<GpuId> taken_;
};

TEST(Ranks, EachTakesItsOwnGpuWhetherItSeesAllOrIsBoundToOne) {
  EXPECT_EQ(LastRank("ab", "abcd").own_device("auto"), "cuda:2");
  EXPECT_EQ(LastRank("ab", "c").own_device("cuda"), "cuda:0");
  EXPECT_EQ(LastRank("ab", "c").own_device("cuda:0"), "cuda:0");
}

TEST(Ranks, TwoOnOneGpuAreRefusedUnlessTheyUseTheCpu) {
  EXPECT_THAT([] { return LastRank("ab", "ab").own_device("auto"); }, fails_with("3 ranks", "2 GPUs"));
  EXPECT_THAT([] { return LastRank("a", "a").own_device("cuda"); }, fails_with("2 ranks", "1 GPU"));
  EXPECT_THAT([] { return LastRank("a", "ab").own_device("cuda:0"); }, fails_with("cuda:0", "every rank"));
  EXPECT_EQ(LastRank("ab", "ab").own_device("cpu"), "cpu");
}

TEST(Ranks, AWaitEndsAtItsTimeout) {
  int asked = 0;
  wait_for_ranks([&] { return ++asked == 3; }, std::nullopt);
  EXPECT_EQ(asked, 3);
  EXPECT_THAT([] { wait_for_ranks([] { return false; }, 10ms); },
              ::testing::ThrowsMessage<SystemError>(::testing::HasSubstr("SAV_RANK_TIMEOUT")));
}

}  // namespace
}  // namespace sav
