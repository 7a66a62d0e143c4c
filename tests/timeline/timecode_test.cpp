#include "timeline/timecode.h"

#include <gtest/gtest.h>

namespace sav {
namespace {

constexpr FrameRate k23976{24000, 1001}, k25{25, 1}, k2997{30000, 1001}, k5994{60000, 1001};

TEST(Timecode, CountsFramesNotSeconds) {
  EXPECT_EQ(format_timecode(86'400, k23976, false), "01:00:00:00");
  EXPECT_EQ(format_timecode(27'029, k2997, false), "00:15:00:29");
  EXPECT_EQ(parse_timecode("14:09:42:00", k23976), (StartTimecode{1'223'568}));
}

TEST(Timecode, DropFrameSkipsLabelsInNineMinutesOfTen) {
  EXPECT_EQ(format_timecode(1799, k2997, true), "00:00:59;29");
  EXPECT_EQ(format_timecode(1800, k2997, true), "00:01:00;02");
  EXPECT_EQ(format_timecode(17'982, k2997, true), "00:10:00;00");
  EXPECT_EQ(format_timecode(107'892, k2997, true), "01:00:00;00");
  EXPECT_EQ(format_timecode(3600, k5994, true), "00:01:00;04");
}

TEST(Timecode, ARateWithNoDropFrameFormIgnoresTheFlag) {
  EXPECT_EQ(format_timecode(1440, k23976, true), "00:01:00:00");
  EXPECT_EQ(parse_timecode("19:36:00;00", {24, 1}), (StartTimecode{1'693'440, false}));
}

TEST(Timecode, ReadsBackWhatItWrites) {
  for (const FrameRate rate : {k2997, k5994, FrameRate{120, 1}}) {
    for (const bool drop_frame : {false, true}) {
      for (int64_t frame = 0; frame < frames_per_day(rate, drop_frame); frame += frame < 4000 ? 1 : 1999) {
        ASSERT_EQ(parse_timecode(format_timecode(frame, rate, drop_frame), rate), (StartTimecode{frame, drop_frame}));
      }
    }
  }
}

TEST(Timecode, WrapsAtMidnightUnlessAskedToCountOn) {
  const int64_t day = frames_per_day(k2997, true);
  EXPECT_EQ(day, 2'589'408);
  EXPECT_EQ(format_timecode(day + 1, k2997, true), "00:00:00;01");
  EXPECT_EQ(format_timecode(day + 1, k2997, true, Midnight::kCountOn), "24:00:00;01");
  EXPECT_EQ(format_timecode(-1, k2997, true), "23:59:59;29");
}

TEST(Timecode, ReadsEveryDropFrameSeparator) {
  for (const char* text : {"00:01:00;02", "00;01;00;02", "00:01:00.02", " 0:01:00,02\n"}) {
    EXPECT_EQ(parse_timecode(text, k2997), (StartTimecode{1800, true})) << text;
  }
}

TEST(Timecode, RefusesLabelsThatNoFrameHas) {
  for (const char* text : {"", "1:00:00", "00:01:00;01", "00:00:00:30", "00:60:00:00", "24:00:00:00", "-1:00:00:00",
                           "00:00::00", "00:00:00:0x", "99999999999:00:00:00"}) {
    EXPECT_EQ(parse_timecode(text, k2997), std::nullopt) << text;
  }
}

TEST(Timecode, RelabellingKeepsTheTimeOfDay) {
  const StartTimecode source = *parse_timecode("10:01:00;30", k5994);
  EXPECT_EQ(relabel(source, k5994, k2997), parse_timecode("10:01:00;15", k2997));
  EXPECT_EQ(relabel(source, k5994, k25), parse_timecode("10:01:00:12", k25));
}

}  // namespace
}  // namespace sav
