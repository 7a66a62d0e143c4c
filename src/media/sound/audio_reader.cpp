#include "media/sound/audio_reader.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "core/fail.h"
#include "media/container/demuxer.h"
#include "media/decode/video_decoder.h"
#include "media/libav.h"
#include "media/probe/sound_streams.h"

namespace sav {
namespace {

/// Converts an unbroken run of decoded sound to float samples at another rate, without delaying it.
class Resampler {
 public:
  /// For frames like `sample`. With `separate_tracks`, channels beyond two are microphones, not loudspeakers.
  /// With `channel`, only that one is heard. Otherwise, a `format` of more than two channels keeps them apart.
  Resampler(const AVFrame& sample, AudioInfo format, bool separate_tracks, std::optional<int> channel);

  [[nodiscard]] bool accepts(const AVFrame& frame) const;
  /// Appends to `samples` [time, channel]. Null ends the run and gives the samples that were held back.
  void convert(const AVFrame* frame, std::vector<float>& samples);

 private:
  ResamplerPtr context_;
  AudioInfo input_, output_;
  int input_encoding_;
};

Resampler::Resampler(const AVFrame& sample, AudioInfo format, bool separate_tracks, std::optional<int> channel)
    : input_{sample.sample_rate, sample.ch_layout.nb_channels}, output_(format), input_encoding_(sample.format) {
  const bool has_speakers = sample.ch_layout.order == AV_CHANNEL_ORDER_NATIVE && !separate_tracks && !channel;
  AVChannelLayout from = {.order = AV_CHANNEL_ORDER_UNSPEC, .nb_channels = input_.channels};
  if (input_.channels <= 2) {
    av_channel_layout_default(&from, input_.channels);
  } else if (has_speakers) {
    from = sample.ch_layout;
  }
  AVChannelLayout to{};
  av_channel_layout_default(&to, output_.channels);
  if (output_.channels > 2) to = {.order = AV_CHANNEL_ORDER_UNSPEC, .nb_channels = output_.channels};

  SwrContext* context = nullptr;
  check(swr_alloc_set_opts2(&context, &to, AV_SAMPLE_FMT_FLT, output_.sample_rate, &from,
                            static_cast<AVSampleFormat>(input_encoding_), input_.sample_rate, 0, nullptr),
        "set up a resampler");
  context_.reset(context);
  if (channel || output_.channels > 2) {
    std::vector<double> gains(static_cast<size_t>(output_.channels) * input_.channels);
    for (int out = 0; out < output_.channels; ++out) {
      if (const int in = channel.value_or(out); in < input_.channels) gains[out * input_.channels + in] = 1;
    }
    check(swr_set_matrix(context, gains.data(), input_.channels), "pick a channel");
  } else if (input_.channels == 1 || from.order == AV_CHANNEL_ORDER_UNSPEC) {
    // Every microphone goes to every output, at the gain that keeps the power of unrelated signals.
    const std::vector<double> gains(size_t{2} * input_.channels, 1 / std::sqrt(input_.channels));
    check(swr_set_matrix(context, gains.data(), input_.channels), "mix the channels");
  } else {
    check(av_opt_set_double(context, "rematrix_maxval", 1, 0), "mix the channels");  // So that the mix cannot clip.
  }
  check(swr_init(context), "set up a resampler");
}

bool Resampler::accepts(const AVFrame& frame) const {
  return input_ == AudioInfo{frame.sample_rate, frame.ch_layout.nb_channels} && frame.format == input_encoding_;
}

void Resampler::convert(const AVFrame* frame, std::vector<float>& samples) {
  const int given = frame != nullptr ? frame->nb_samples : 0;
  const int room = check(swr_get_out_samples(context_.get(), given), "resample sound");
  const size_t before = samples.size();
  samples.resize(before + static_cast<size_t>(room) * output_.channels);
  auto* out = reinterpret_cast<uint8_t*>(samples.data() + before);
  const int made =
      check(swr_convert(context_.get(), &out, room, frame != nullptr ? frame->extended_data : nullptr, given),
            "resample sound");
  samples.resize(before + static_cast<size_t>(made) * output_.channels);
}

using namespace std::chrono_literals;

constexpr int kMaxChannels = 64;
constexpr int kMaxSampleRate = 768'000;
/// Timestamps jitter by less than this, and a lost packet is longer. It is half a frame at 50 fps.
constexpr Time kMaxDrift = 10ms;
/// Decoded before a seek's target, since lossy codecs need earlier packets to settle.
constexpr Time kPreroll = 500ms;
constexpr Time kLongJump = 10s;

}  // namespace

/// Positions count output samples from the zero of the file's clock.
class AudioReader::State {
 public:
  State(const MediaInfo& media, AudioInfo format, SoundTrack track)
      : media_(media), format_(format), channel_(track.channel), demuxer_(media) {
    const std::vector<const AVStream*> streams = sound_streams(demuxer_);
    if (streams.empty()) fail_in(media.path, "has no sound; name a file that has");
    if (track.stream >= std::ssize(streams)) {
      fail_in(media.path, "has no sound stream {}; choose one from 1 to {}", track.stream + 1, streams.size());
    }
    demuxer_.select(*streams[track.stream]);
    origin_ = media.video ? VideoDecoder(Demuxer(media.path), 1).origin() : demuxer_.stated_start();
    codec_ = demuxer_.make_decoder();
    if (codec_->ch_layout.nb_channels > kMaxChannels || codec_->sample_rate > kMaxSampleRate) {
      fail_in(media.path, "its sound is over the limit of {} channels at {} Hz; convert it", kMaxChannels,
              kMaxSampleRate);
    }
    if (channel_ && (*channel_ < 0 || *channel_ >= codec_->ch_layout.nb_channels)) {
      fail_in(media.path, "has no sound channel {}; choose one from 1 to {}", *channel_ + 1,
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
    if (passed || target - position_ > position_of(kLongJump)) restart_before(time);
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
    time = std::min(time, media_.sound_span ? media_.sound_span->end : media_.duration);
    for (Time margin = kPreroll; origin_ + time - margin > demuxer_.stated_start(); margin *= 2) {
      if (!demuxer_.seek(origin_ + time - margin)) break;
      reset();
      run_.waiting = decode();
      if (run_.waiting && time_of(*run_.waiting).value_or(time) <= time - kPreroll / 2) return;
    }
    demuxer_.rewind();
    reset();
  }

  void reset() {
    avcodec_flush_buffers(codec_.get());
    run_ = {};
  }

  /// Null at the end. A bad packet is passed over, and the timestamps after it leave a gap in its place.
  FramePtr decode() {
    FramePtr frame = make_frame();
    while (true) {
      int status = avcodec_receive_frame(codec_.get(), frame.get());
      if (status >= 0) return frame;
      if (status == AVERROR(EAGAIN)) status = avcodec_send_packet(codec_.get(), demuxer_.read().get());
      if (status == AVERROR_EOF) return nullptr;
      if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
    }
  }

  /// Replaces the block with the samples that come next. False at the end of the sound.
  bool next_block() {
    FramePtr frame = run_.waiting ? std::move(run_.waiting) : decode();
    if (!frame && !run_.converting) return false;
    run_.block_begin = held().end;
    run_.block.clear();
    const Time time = frame ? time_of(*frame).value_or(run_.end()) : Time{};
    if (run_.converting && !(frame && run_.resampler->accepts(*frame) && abs(time - run_.end()) <= kMaxDrift)) {
      run_.resampler->convert(nullptr, run_.block);
      run_.converting = false;
      run_.waiting = std::move(frame);
      return true;
    }
    if (!run_.converting) start_section(*frame, time);
    run_.resampler->convert(frame.get(), run_.block);
    run_.section_samples += frame->nb_samples;
    return true;
  }

  /// Places `frame` by its timestamp. Those that follow without a gap are placed by counting samples.
  void start_section(const AVFrame& frame, Time time) {
    // Recorders write their microphones as uncompressed channels, under whatever loudspeaker names.
    const bool separate_tracks = av_get_exact_bits_per_sample(codec_->codec_id) > 0;
    run_.resampler.emplace(frame, format_, separate_tracks, channel_);
    run_.converting = true;
    run_.section_begin = time;
    run_.section_samples = 0;
    run_.section_rate = frame.sample_rate;
    run_.block_begin = position_of(time);
  }

  MediaInfo media_;
  AudioInfo format_;
  std::optional<int> channel_;
  Demuxer demuxer_;
  CodecPtr codec_;
  Time origin_{};
  int64_t position_ = 0;

  /// The state that is reset when the file is opened and after each seek.
  struct Run {
    FramePtr waiting;  ///< Decoded and not yet converted.
    std::optional<Resampler> resampler;
    bool converting = false;
    Time section_begin{};
    int64_t section_samples = 0;  ///< At the file's own rate, `section_rate`.
    int section_rate = 1;
    std::vector<float> block;
    int64_t block_begin = 0;

    [[nodiscard]] Time end() const { return section_begin + to_time(section_samples, {1, section_rate}); }
  } run_;
};

AudioReader::AudioReader(const MediaInfo& media, AudioInfo format, SoundTrack track) {
  if (format.sample_rate <= 0 || format.channels < 1) throw std::invalid_argument("sound needs a rate and a channel");
  state_ = std::make_unique<State>(media, format, track);
}

AudioReader::~AudioReader() = default;
AudioReader::AudioReader(AudioReader&&) noexcept = default;
AudioReader& AudioReader::operator=(AudioReader&&) noexcept = default;

void AudioReader::seek(Time time) { state_->seek(time); }

void AudioReader::read(std::span<float> samples) { state_->read(samples); }

}  // namespace sav
