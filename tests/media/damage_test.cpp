#include <random>

#include <fmt/format.h>

#include "core/text.h"
#include "media/decode/damaged_spans.h"
#include "media/decode/frame_sampler.h"
#include "media/probe/probe.h"
#include "media/studio.h"
#include "support/matchers.h"
#include "support/seeded_random.h"

namespace sav::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Pixels = std::vector<uint8_t>;

constexpr FrameRate kRate{25, 1};
constexpr ImageSize kSize{80, 46};

struct Reading {
  std::vector<Pixels> frames;
  std::vector<TimeSpan> damage;
};

Reading read_all(const MediaInfo& media, FrameRate rate = kRate, int threads = 1) {
  FrameSampler sampler(media, {rate, kSize, threads});
  Reading reading;
  while (std::optional<SampledFrame> sample = sampler.next()) reading.frames.push_back(std::move(sample->image.rgb));
  reading.damage = sampler.damage();
  return reading;
}

/// Every frame is the original's, but for those in the damage, which are some other whole frame.
void expect_no_garbage(const Reading& reading, const std::vector<Pixels>& original) {
  for (int64_t i = 0; i < std::ssize(reading.frames); ++i) {
    const auto is_lost = [&](TimeSpan span) { return kRate.nearest_frames(span).contains(i); };
    if (std::ranges::any_of(reading.damage, is_lost)) {
      EXPECT_GT(std::ranges::count(original, reading.frames[i]), 0) << "frame " << i;
    } else {
      EXPECT_TRUE(reading.frames[i] == original.at(i)) << "frame " << i;
    }
  }
}

TEST(WholeParts, LieAroundTheDamageAndKeepTheClipsPlace) {
  const Clip clip{.media = {.duration = 10s}, .offset = 5s, .part = TimeSpan{-1s, 11s}};
  const auto spans = [&](const std::vector<TimeSpan>& damage) {
    std::vector<TimeSpan> found;
    for (const Clip& part : undamaged_parts(clip, damage)) found.push_back(part.span());
    return found;
  };
  EXPECT_THAT(spans({}), ElementsAre(TimeSpan{4s, 16s}));
  EXPECT_THAT(spans({{2s, 3s}, {3100ms, 4s}}), ElementsAre(TimeSpan{4s, 7s}, TimeSpan{9s, 16s}));
  EXPECT_THAT(spans({{0s, 1s}, {8s, 10s}}), ElementsAre(TimeSpan{6s, 13s}));
}

using Damage = Studio;

TEST_F(Damage, CostsTheFramesUpToTheNextKeyFrame) {
  const std::vector<std::pair<std::string, std::string>> recipes = {
      {"a.mp4", kH264},
      {"a.mkv", kH264},
      {"a.ts", kH264},
      {"hevc.mp4", kHevc},
      {"a.avi", "-q:v 2 -bf 2"},
      {"mpeg2.ts", "-q:v 2 -bf 2"},
      {"open.mp4", "-preset veryfast -x264-params b-adapt=0:scenecut=0:open-gop=1"}};
  for (const auto& [name, options] : recipes) {
    SCOPED_TRACE(name);
    const auto whole = make(name, pattern("25", 6) + options + " -g 25");
    const Reading original = read_all(probe(whole));
    EXPECT_THAT(original.damage, IsEmpty());
    const MediaInfo media = probe(damage(whole, 4000));
    EXPECT_EQ(media.duration, 6s);
    EXPECT_FALSE(media.video->variable_rate);
    for (const int threads : {1, 4}) {
      const Reading reading = read_all(media, kRate, threads);
      ASSERT_EQ(reading.damage.size(), 1);
      EXPECT_GE(reading.damage[0].begin, 2s);
      EXPECT_LE(reading.damage[0].end, 4200ms);
      expect_no_garbage(reading, original.frames);
    }
  }
}

TEST_F(Damage, ToAReferenceFrameCostsTheEarlierFramesThatArePredictedFromIt) {
  // Packet 30 is frame 33, which frames 30 to 32 refer to.
  const auto whole = make("a.mp4", pattern("25", 4) + kH264 + "-g 25");
  const MediaInfo media = probe(damage_packet(whole, 30));
  const std::vector<Pixels> original = read_all(probe(whole)).frames;
  EXPECT_THAT(read_all(media).damage, ElementsAre(TimeSpan{1200ms, 2s}));
  EXPECT_THAT(read_all(media, {2, 1}).damage, ElementsAre(TimeSpan{1200ms, 2s}));
  VideoReader reader(media, {.threads = 3});
  for (const int frame : {40, 99, 30, 50, 29, 49, 0}) {
    EXPECT_TRUE(reader.image_at(kRate.time_of(frame), kSize).rgb == original[frame >= 30 && frame < 50 ? 29 : frame])
        << frame;
  }
}

TEST_F(Damage, ToAFrameThatNoneRefersToCostsThatFrame) {
  // Packet 32 is frame 30.
  const auto whole = make("a.mp4", pattern("25", 4) + kH264 + "-g 25");
  const MediaInfo media = probe(damage_packet(whole, 32));
  for (const int threads : {1, 4}) {
    const Reading reading = read_all(media, kRate, threads);
    EXPECT_THAT(reading.damage, ElementsAre(TimeSpan{1200ms, 1240ms}));
    expect_no_garbage(reading, read_all(probe(whole)).frames);
  }
}

TEST_F(Damage, AtEitherEndLeavesTheClockAsItIs) {
  const auto whole = make("a.mp4", pattern("25", 3) + "-preset veryfast -crf 5 -bf 0 -g 25");
  for (const auto& [packet, span] : {std::pair(0, TimeSpan{0s, 1s}), {70, {2800ms, 3s}}}) {
    const MediaInfo media = probe(damage_packet(whole, packet));
    const Reading reading = read_all(media);
    EXPECT_EQ(media.duration, 3s);
    EXPECT_THAT(reading.damage, ElementsAre(span));
    expect_no_garbage(reading, read_all(probe(whole)).frames);
  }
}

TEST_F(Damage, AVideoThatIsCutShortLastsAsLongAsItIsWhole) {
  const std::vector<std::pair<std::string, std::string>> recipes = {
      {"front.mp4", kH264 + "-movflags faststart"},
      {"parts.mp4", kH264 + "-movflags frag_keyframe+empty_moov"},
      {"a.mkv", kH264},
      {"live.mkv", kH264 + "-live 1"},
      {"a.ts", kH264},
      {"hevc.m2ts", kHevc},
      {"a.avi", ""},
      {"a.flv", kH264},
      {"a.mxf", ""}};
  for (const auto& [name, options] : recipes) {
    const auto whole = make(name, pattern("25", 3) + sound("0", 3) + options + " -g 20");
    const ProbedFile intact = probe_file(whole);
    const std::vector<Pixels> original = read_all(intact.media).frames;
    EXPECT_EQ(intact.damage, "") << name;
    for (const double share : {0.513, 0.731, 0.847}) {
      SCOPED_TRACE(fmt::format("{} of {}", share, name));
      const ProbedFile file = probe_file(cut_short(whole, share));
      EXPECT_EQ(file.damage, "is cut short after " + format_time(file.media.duration));
      EXPECT_EQ(file.media.video->variable_rate, intact.media.video->variable_rate);
      const std::string packets = probed(file.media.path, "v", "packet=size");
      const auto count = std::ranges::count_if(split(packets, '\n'), [](auto line) { return !line.empty(); });
      EXPECT_NEAR(kRate.nearest_frame(file.media.duration), count - 2, 2);
      const Reading reading = read_all(file.media);
      EXPECT_THAT(reading.damage, IsEmpty());
      expect_no_garbage(reading, original);
      EXPECT_TRUE(VideoReader(file.media).image_at(10s, kSize).rgb == reading.frames.back());
    }
  }
}

TEST_F(Damage, AFragmentedMp4MayStopInsideAFragmentsHeader) {
  const std::string bytes = bytes_of(make("a.mp4", pattern("25", 3) + "-g 25 -movflags frag_keyframe+empty_moov"));
  for (const size_t into : {2, 30, 120}) {
    EXPECT_EQ(probe(scratch.write("short.mp4", bytes.substr(0, bytes.rfind("moof") + into))).duration, 2s) << into;
  }
}

TEST_F(Damage, SoundThatIsCutShortLastsAsLongAsItIsWhole) {
  for (const auto& [name, options] :
       {std::pair("a.wav", ""), {"large.wav", "-rf64 always"}, {"a.flac", ""}, {"a.mp3", ""}, {"a.aiff", ""}}) {
    const auto whole = make(name, sound("random(0)-0.5", 3) + options);
    EXPECT_EQ(probe_file(whole).damage, "") << name;
    const ProbedFile file = probe_file(cut_short(whole, 0.6));
    EXPECT_NEAR(to_seconds(file.media.duration), 1.8, 0.1) << name;
    EXPECT_THAT(file.damage, ::testing::StartsWith("is cut short after 0:01.")) << name;
  }
}

TEST_F(Damage, AWavWhoseHeaderWasNeverFinishedIsReadToItsEnd) {
  for (const bool is_rf64 : {false, true}) {
    const std::string whole = bytes_of(make("a.wav", sound("sin(900*t)", 3) + (is_rf64 ? "-rf64 always" : "")));
    for (const char kilobytes : {0, 64}) {
      std::string bytes = whole;
      for (const size_t field : {is_rf64 ? 20 : size_t{4}, is_rf64 ? 28 : bytes.find("data") + 4}) {
        bytes.replace(field, 4, std::string{0, kilobytes, 0, 0});
      }
      EXPECT_EQ(probe(scratch.write("crashed.wav", bytes)).duration, 3s) << is_rf64 << int{kilobytes};
    }
    EXPECT_EQ(probe(scratch.write("padded.wav", whole + std::string(50'000, '\0'))).duration, 3s);
  }
}

TEST_F(Damage, AHeaderThatOverstatesTheSizeCostsNothing) {
  for (const auto& [name, input] : {std::pair("a.avi", pattern("25", 2)), {"a.wav", sound("0", 2)}}) {
    std::string bytes = bytes_of(make(name, input));
    ++bytes[6];
    const ProbedFile file = probe_file(scratch.write(name, bytes));
    EXPECT_EQ(file.media.duration, 2s) << name;
    EXPECT_EQ(file.damage, "") << name;
  }
}

TEST_F(Damage, ACopyThatLacksItsIndexIsAnError) {
  const auto whole = make("a.mp4", pattern("25", 3));
  for (const double share : {0.6, 0.995}) {
    EXPECT_THAT([&] { probe(cut_short(whole, share)); }, fails_with("a.mp4", "lacks the index", "copy it again"));
  }
}

TEST_F(Damage, ATransportStreamSplitAtAnyByteIsWholeAcrossTheJoin) {
  const auto whole = make("a.m2ts", pattern("25", 4) + sound("0|0", 4) + kH264 + "-g 25 -c:a ac3");
  const std::string bytes = bytes_of(whole);
  const ProbedFile all = probe_file(whole);
  const std::vector<Pixels> original = read_all(all.media).frames;
  std::mt19937 random = seeded_random(1);
  for (int trial = 0; trial < 12; ++trial) {
    size_t split = bytes.size() * (2 + trial) / 15 + random() % 2000;
    if (trial % 2 == 0) split = split / 6144 * 6144;
    SCOPED_TRACE(split);
    MediaInfo first = probe(scratch.write("0.mts", bytes.substr(0, split)));
    const ProbedFile second = probe_file(scratch.write("1.mts", bytes.substr(split)));
    const Time offset = *second.transport_time - *all.transport_time;
    EXPECT_EQ(offset + second.media.duration, 4s);
    EXPECT_EQ(second.damage, "");
    EXPECT_EQ(second.lacks_key_frame, first.duration >= 2960ms);
    first.continued_in = second.media.path;
    EXPECT_THAT(read_all(first).damage, IsEmpty());
    VideoReader reader(first);
    const int64_t end = second.lacks_key_frame ? 100 : kRate.nearest_frame(offset);
    for (int64_t frame = kRate.nearest_frame(first.duration) - 3; frame < end; ++frame) {
      EXPECT_TRUE(reader.image_at(kRate.time_of(frame), kSize).rgb == original[frame]) << frame;
    }
  }
}

}  // namespace
}  // namespace sav::testing
