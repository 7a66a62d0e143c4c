#include "director/camera_range.h"

#include <gtest/gtest.h>

#include "support/matchers.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using testing::fails_with;

TEST(CameraRange, ReadsEveryForm) {
  const std::vector<std::pair<std::string, TimeSpan>> cases = {
      {"aria", {0s, kMaxTime}},       {"aria@10-20", {10s, 20s}}, {"aria@1:10-1:25.5", {70s, 85500ms}},
      {"aria@90-", {90s, kMaxTime}},  {"aria@-15", {0s, 15s}},    {" aria @ 10s - 20,5s ", {10s, 20500ms}},
      {"aria@10\u201320", {10s, 20s}}};
  for (const auto& [text, span] : cases) {
    const CameraRange range = parse_camera_range(text);
    EXPECT_EQ(range.camera, "aria") << text;
    EXPECT_EQ(range.span, span) << text;
    EXPECT_EQ(parse_camera_range(format_camera_range(range)).span, span) << text;
  }
}

TEST(CameraRange, ANameMayHoldDashesAndAtSigns) {
  EXPECT_EQ(parse_camera_range("cam-1").camera, "cam-1");
  EXPECT_EQ(parse_camera_range("me@home@5-").camera, "me@home");
}

TEST(CameraRange, SaysWhatIsWrong) {
  EXPECT_THAT([] { parse_camera_range("@1-2"); }, fails_with("names no camera"));
  EXPECT_THAT([] { parse_camera_range("aria@10"); }, fails_with("aria@10", "one range", "CAMERA@10-20"));
  EXPECT_THAT([] { parse_camera_range("aria@1-2,5-6"); }, fails_with("one range"));
  EXPECT_THAT([] { parse_camera_range("aria@ten-20"); }, fails_with("\"ten\" is not a time"));
  EXPECT_THAT([] { parse_camera_range("aria@20-10"); }, fails_with("earlier time first"));
}

}  // namespace
}  // namespace sav
