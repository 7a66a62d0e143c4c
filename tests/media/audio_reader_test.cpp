#include "media/audio_reader.h"

#include <algorithm>

#include "media/probe.h"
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
      AudioReader reader(media, {48000, channels}, 1);
      EXPECT_THAT(listen(reader, 0.01), ::testing::Each(0.5F)) << tracks;
    }
    EXPECT_THAT([&] { AudioReader(media, kMono, 6); }, fails_with(name, "no sound channel 7"));
  }
}

TEST_F(AudioReading, DamageIsAnError) {
  AudioReader reader(probe(damage(make("a.m4a", sound("random(0)-0.5", 4)), 2000)), kMono);
  EXPECT_THAT([&] { listen(reader, 4); }, fails_with("a.m4a", "damaged"));
}

TEST_F(AudioReading, ASoundFileThatEndsEarlyIsAnError) {
  MediaInfo media = probe(make("a.wav", sound("0", 1)));
  media.duration = 2s;
  AudioReader reader(media, kMono);
  EXPECT_THAT([&] { listen(reader, 2); }, fails_with("a.wav", "ends at 1.00 s"));
}

}  // namespace
}  // namespace sav::testing
