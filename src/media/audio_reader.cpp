#include "media/audio_reader.h"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <utility>

#include "core/fail.h"
#include "media/demuxer.h"
#include "media/resampler.h"
#include "media/truncation.h"
#include "media/video_decoder.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

constexpr int kMaxChannels = 64;
constexpr int kMaxSampleRate = 768'000;
/// Timestamps jitter by less than this, and a lost packet is longer. It is half a frame at 50 fps.
constexpr Time kMaxDrift = 10ms;
/// Decoded before a seek's target, since lossy codecs need earlier packets to settle.
constexpr Time kRunUp = 500ms;
constexpr Time kLongSoundJump = 10s;
/// How much a sound file may fall short of its packets' length through its codec's delay and padding.
constexpr Time kLengthSlack = 200ms;

}  // namespace

/// Positions count output samples from the zero of the file's clock.
class AudioReader::State {
 public:
  State(const MediaInfo& media, AudioInfo format, std::optional<int> channel)
      : media_(media), format_(format), channel_(channel), demuxer_(media.path) {
    const AVStream* stream = demuxer_.best_audio();
    if (stream == nullptr) fail_in(media.path, "has no sound; name a file that has");
    demuxer_.select(*stream);
    origin_ = media.video ? VideoDecoder(Demuxer(media.path), 1).origin() : demuxer_.stated_start();
    codec_ = demuxer_.make_decoder();
    if (codec_->ch_layout.nb_channels > kMaxChannels || codec_->sample_rate > kMaxSampleRate) {
      fail_in(media.path, "its sound is over the limit of {} channels at {} Hz; convert it", kMaxChannels,
              kMaxSampleRate);
    }
    if (channel && (*channel < 0 || *channel >= codec_->ch_layout.nb_channels)) {
      fail_in(media.path, "has no sound channel {}; choose one from 1 to {}", *channel + 1,
              codec_->ch_layout.nb_channels);
    }
    if (const int status = avcodec_open2(codec_.get(), nullptr, nullptr); status < 0) {
      fail_in(media.path, "its sound cannot be decoded ({}); convert it to AAC or WAV", libav_message(status));
    }
  }

  void seek(Time time) {
    const int64_t target = position_of(time);
    if (std::abs(target - position_) <= 1) return;
    const bool passed = target < position_ && run_.resampler;
    if (passed || target - position_ > position_of(kLongSoundJump)) restart_before(time);
    position_ = target;
  }

  void read(std::span<float> samples) {
    std::ranges::fill(samples, 0.0F);
    const int channels = format_.channels;
    const FrameSpan wanted{position_, position_ + std::ssize(samples) / channels};
    do {
      const FrameSpan both = wanted.overlap(held());
      if (!both.empty()) {
        std::copy_n(run_.block.begin() + (both.begin - run_.block_begin) * channels, both.length() * channels,
                    samples.begin() + (both.begin - wanted.begin) * channels);
      }
    } while ((run_.block.empty() || held().end < wanted.end) && next_block());
    position_ = wanted.end;
  }

 private:
  [[nodiscard]] int64_t position_of(Time time) const { return to_ticks(time, {1, format_.sample_rate}); }

  [[nodiscard]] FrameSpan held() const {
    return {run_.block_begin, run_.block_begin + std::ssize(run_.block) / format_.channels};
  }

  [[nodiscard]] std::optional<Time> time_of(const AVFrame& frame) const {
    if (frame.best_effort_timestamp == AV_NOPTS_VALUE) return std::nullopt;
    return to_time(frame.best_effort_timestamp, codec_->pkt_timebase) - origin_;
  }

  void restart_before(Time time) {
    time = std::min(time, media_.duration);
    for (Time margin = kRunUp; origin_ + time - margin > demuxer_.stated_start(); margin *= 2) {
      if (!demuxer_.seek(origin_ + time - margin)) break;
      forget();
      run_.waiting = decode();
      if (run_.waiting && time_of(*run_.waiting).value_or(time) <= time - kRunUp / 2) return;
    }
    demuxer_.rewind();
    forget();
  }

  void forget() {
    avcodec_flush_buffers(codec_.get());
    run_ = {};
  }

  /// Null at the end. Scraps of packets at either end are normal; a bad packet between good ones is damage.
  FramePtr decode() {
    FramePtr frame = make_frame();
    bool met_bad_packet = false;
    while (true) {
      int status = avcodec_receive_frame(codec_.get(), frame.get());
      if (status >= 0) break;
      if (status == AVERROR(EAGAIN)) status = avcodec_send_packet(codec_.get(), demuxer_.read().get());
      if (status == AVERROR_EOF) return nullptr;
      met_bad_packet = met_bad_packet || status < 0;
    }
    if (met_bad_packet && run_.resampler) {
      fail_in(media_.path, "its sound is damaged near {}; copy it again, or re-encode it with ffmpeg",
              format_time(run_.end()));
    }
    return frame;
  }

  /// Replaces the block with the samples that come next. False at the end of the sound.
  bool next_block() {
    FramePtr frame = run_.waiting ? std::move(run_.waiting) : decode();
    if (!frame && !run_.converting) {
      const bool ended_early = !media_.video && run_.end() + kLengthSlack < media_.duration;
      if (ended_early) fail_ended_early(media_.path, run_.end(), media_.duration);
      return false;
    }
    run_.block_begin = held().end;
    run_.block.clear();
    const Time time = frame ? time_of(*frame).value_or(run_.end()) : Time{};
    if (run_.converting && !(frame && run_.resampler->accepts(*frame) && abs(time - run_.end()) <= kMaxDrift)) {
      run_.resampler->convert(nullptr, run_.block);
      run_.converting = false;
      run_.waiting = std::move(frame);
      return true;
    }
    if (!run_.converting) start_stretch(*frame, time);
    run_.resampler->convert(frame.get(), run_.block);
    run_.stretch_samples += frame->nb_samples;
    return true;
  }

  /// Places `frame` by its timestamp. Those that follow without a gap are placed by counting samples.
  void start_stretch(const AVFrame& frame, Time time) {
    // Recorders write their microphones as uncompressed channels, under whatever loudspeaker names.
    const bool separate_tracks = av_get_exact_bits_per_sample(codec_->codec_id) > 0;
    run_.resampler.emplace(frame, format_, separate_tracks, channel_);
    run_.converting = true;
    run_.stretch_begin = time;
    run_.stretch_samples = 0;
    run_.stretch_rate = frame.sample_rate;
    run_.block_begin = position_of(time);
  }

  MediaInfo media_;
  AudioInfo format_;
  std::optional<int> channel_;
  Demuxer demuxer_;
  CodecPtr codec_;
  Time origin_{};
  int64_t position_ = 0;

  /// What is known since the file was opened or sought in.
  struct Run {
    FramePtr waiting;  ///< Decoded and not yet converted.
    std::optional<Resampler> resampler;
    bool converting = false;
    Time stretch_begin{};
    int64_t stretch_samples = 0;  ///< At the file's own rate, `stretch_rate`.
    int stretch_rate = 1;
    std::vector<float> block;
    int64_t block_begin = 0;

    [[nodiscard]] Time end() const { return stretch_begin + to_time(stretch_samples, {1, stretch_rate}); }
  } run_;
};

AudioReader::AudioReader(const MediaInfo& media, AudioInfo format, std::optional<int> channel) {
  if (format.sample_rate <= 0 || format.channels < 1 || format.channels > 2) {
    throw std::invalid_argument("sound is read as mono or stereo, at a positive rate");
  }
  state_ = std::make_unique<State>(media, format, channel);
}

AudioReader::~AudioReader() = default;
AudioReader::AudioReader(AudioReader&&) noexcept = default;
AudioReader& AudioReader::operator=(AudioReader&&) noexcept = default;

void AudioReader::seek(Time time) { state_->seek(time); }

void AudioReader::read(std::span<float> samples) { state_->read(samples); }

}  // namespace sav
