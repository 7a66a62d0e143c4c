#include "media/sound/audio_reader.h"

#include <algorithm>
#include <numeric>

#include "media/probe/probe.h"
#include "media/studio.h"
#include "support/matchers.h"

namespace sav::testing {
namespace {

using namespace std::chrono_literals;
using AudioReading = Studio;

constexpr AudioInfo kMono{48000, 1};

std::vector<float> listen(AudioReader& reader, double seconds) {
  std::vector<float> samples(static_cast<size_t>(seconds * kMono.sample_rate));
  for (size_t at = 0; at < samples.size(); at += 1000) {
    reader.read(std::span(samples).subspan(at, std::min<size_t>(1000, samples.size() - at)));
  }
  return samples;
}

auto at_seconds(const std::vector<double>& times) { return ::testing::Pointwise(::testing::DoubleNear(0.0015), times); }

TEST_F(AudioReading, KeepsTimeThroughCodecDelaysResamplingAndSeeks) {
  make("source.wav", sound(kBeeps, 15.5, 44100));
  for (const std::string name : {"a.wav", "a.flac", "a.m4a", "a.mp3", "a.opus", "a.ogg", "a.webm"}) {
    AudioReader reader(probe(make(name, "-i source.wav")), kMono);
    EXPECT_THAT(onsets(listen(reader, 2.5)), at_seconds({1, 2})) << name;
    reader.seek(13750ms);
    EXPECT_THAT(onsets(listen(reader, 3)), at_seconds({0.25, 1.25})) << name;
    reader.seek(4600ms);
    EXPECT_THAT(onsets(listen(reader, 1)), at_seconds({0.4})) << name;
    reader.seek(-500ms);
    EXPECT_THAT(onsets(listen(reader, 2)), at_seconds({1.5})) << name;
  }
}

TEST_F(AudioReading, FollowsThePictureWhenEitherStartsLate) {
  for (const std::string name : {"a.mov", "a.mkv", "a.ts"}) {
    const std::string options = kH264 + "-c:a aac -fps_mode passthrough";
    AudioReader late(probe(make(name, barcode("25", 3) + "-itsoffset 0.4 " + sound(kBeeps, 2.5) + options)), kMono);
    EXPECT_THAT(onsets(listen(late, 3)), at_seconds({1.4, 2.4})) << name;
    AudioReader early(probe(make("b" + name, "-itsoffset 0.4 " + barcode("25", 3) + sound(kBeeps, 2.5) + options)),
                      kMono);
    EXPECT_THAT(onsets(listen(early, 3)), at_seconds({0.6, 1.6})) << name;
    early.seek(1250ms);
    EXPECT_THAT(onsets(listen(early, 1)), at_seconds({0.35})) << name;
  }
}

TEST_F(AudioReading, AGapInTheTimestampsIsSilence) {
  const auto file =
      make("a.mkv", sound(kBeeps, 4.5, 44100) + "-af \"aselect='not(between(t,1.5,2.5))'\" -c:a pcm_s16le");
  AudioReader reader(probe(file), kMono);
  EXPECT_THAT(onsets(listen(reader, 5)), at_seconds({1, 3, 4}));
}

TEST_F(AudioReading, EveryTrackOfARecorderIsHeardOnBothSides) {
  for (const char* tracks : {"0|0|0.5|0", "0.5|0|0|0", "0|0|0.5", "0|0|0|0.5|0|0", "0|0|0|0|0|0|0|0|0.5"}) {
    AudioReader reader(probe(make("a.wav", sound(tracks, 0.1) + "-c:a pcm_f32le -write_bext 1 -rf64 always")),
                       {48000, 2});
    EXPECT_THAT(listen(reader, 0.01), ::testing::Each(::testing::Gt(0.16))) << tracks;
  }
}

TEST_F(AudioReading, MonoAndStereoKeepTheirLevel) {
  const auto first_samples = [&](const char* channels, int wanted) {
    std::vector<float> samples(wanted);
    AudioReader(probe(make("a.wav", sound(channels, 0.1))), {48000, wanted}).read(samples);
    return samples;
  };
  EXPECT_EQ(first_samples("0.5", 2), (std::vector{0.5F, 0.5F}));
  EXPECT_EQ(first_samples("0.5|0.25", 2), (std::vector{0.5F, 0.25F}));
  EXPECT_EQ(first_samples("0.5|0.25", 1), (std::vector{0.375F}));
}

TEST_F(AudioReading, OneChannelIsHeardAloneAtItsOwnLevel) {
  for (const auto& [name, tracks, coding] : {std::tuple("a.wav", "0.125|0.5", "pcm_s24le"),
                                             {"a.wav", "0.125|0.5|0.25|0", "pcm_f32le"},
                                             {"a.flac", "0.125|0.5|0.25|0|0.75|0", "flac"}}) {
    const MediaInfo media = probe(make(name, sound(tracks, 0.1) + "-c:a " + coding));
    for (const int channels : {1, 2}) {
      AudioReader reader(media, {48000, channels}, {0, 1});
      EXPECT_THAT(listen(reader, 0.01), ::testing::Each(0.5F)) << tracks;
    }
    EXPECT_THAT([&] { AudioReader(media, kMono, {0, 6}); }, fails_with(name, "no sound channel 7"));
  }
}

TEST_F(AudioReading, AnyStreamCanBeReadAndItsChannelsKeptApart) {
  const MediaInfo media =
      probe(make("a.mkv", sound("0.5", 0.1) + sound("0.125|0.25|0.75", 0.1) + "-map 0 -map 1 -c:a pcm_s16le"));
  ASSERT_EQ(media.sound_streams(), 2);
  EXPECT_EQ(media.sound_stream(1).stream_index, 1);
  std::vector<float> samples(3);
  AudioReader(media, {48000, 3}, {1}).read(samples);
  EXPECT_EQ(samples, (std::vector{0.125F, 0.25F, 0.75F}));
}

TEST_F(AudioReading, SoundBeforeAndAfterThePictureIsKnown) {
  for (const std::string name : {"a.mov", "a.mkv", "a.ts"}) {
    const std::string options = kH264 + "-c:a aac -fps_mode passthrough";
    const MediaInfo media = probe(make(name, "-itsoffset 1.4 " + barcode("25", 1) + sound(kBeeps, 3.5) + options));
    ASSERT_TRUE(media.sound_span) << name;
    EXPECT_NEAR(to_seconds(media.sound_span->begin), -1.4, 0.05) << name;
    EXPECT_NEAR(to_seconds(media.sound_span->end), 2.1, 0.05) << name;
    AudioReader reader(media, kMono);
    reader.seek(-1400ms);
    EXPECT_THAT(onsets(listen(reader, 4)), at_seconds({1, 2, 3})) << name;
  }
}

TEST_F(AudioReading, SoundAfterDamageIsInItsPlace) {
  const auto whole = make("a.m4a", sound("0.1*(random(0)-0.5)", 4));
  AudioReader clean(probe(whole), kMono);
  const std::vector<float> expected = listen(clean, 4);
  AudioReader reader(probe(damage(whole, 2000)), kMono);
  const std::vector<float> heard = listen(reader, 4);
  EXPECT_FALSE(heard == expected);
  const auto tail = [](const std::vector<float>& all) { return std::span(all).subspan(168'000, 4800); };
  const double energy = std::inner_product(tail(expected).begin(), tail(expected).end(), tail(expected).begin(), 0.0);
  EXPECT_GT(std::inner_product(tail(heard).begin(), tail(heard).end(), tail(expected).begin(), 0.0), 0.7 * energy);
}

}  // namespace
}  // namespace sav::testing
