#include "media/render/mp4_writer.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/fail.h"
#include "media/libav.h"
#include "media/picture/picture_converter.h"
#include "media/probe/file_tags.h"
#include "media/render/mp4_file.h"

namespace sav {
namespace {

constexpr int kMaxSide = 16384;
constexpr int kBitsPerSecondPerChannel = 96'000;

CodecPtr make_encoder(const char* name) {
  const AVCodec* codec = avcodec_find_encoder_by_name(name);
  if (codec == nullptr) {
    throw SystemError(fmt::format("this FFmpeg has no {} encoder, which MP4 files need; install a GPL build", name));
  }
  CodecPtr encoder(allocated(avcodec_alloc_context3(codec)));
  encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  return encoder;
}

CodecPtr make_picture_encoder(FrameRate rate, ImageSize size, Mp4Use use) {
  if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > kMaxSide) {
    fail("a video of {}x{} cannot be written; use 1 to {} pixels a side", size.width, size.height, kMaxSide);
  }
  CodecPtr encoder = make_encoder("libx264");
  encoder->width = size.width + size.width % 2;
  encoder->height = size.height + size.height % 2;
  encoder->sample_aspect_ratio = {1, 1};
  encoder->framerate = {rate.num, rate.den};
  encoder->time_base = {rate.den, rate.num};
  encoder->pix_fmt = AV_PIX_FMT_YUV420P;
  encoder->color_range = AVCOL_RANGE_MPEG;
  encoder->colorspace = AVCOL_SPC_BT709;
  encoder->color_primaries = AVCOL_PRI_BT709;
  encoder->color_trc = AVCOL_TRC_BT709;
  encoder->chroma_sample_location = AVCHROMA_LOC_LEFT;
  if (use == Mp4Use::kProxyPicture) {
    encoder->thread_count = 1;  // Proxies are made side by side.
    // A seek decodes at most half a second, with no frames to reorder.
    encoder->gop_size = static_cast<int>(std::ceil(rate.fps() / 2));
    encoder->max_b_frames = 0;
    set_option(encoder.get(), "preset", "superfast");
    set_option(encoder.get(), "crf", "27");
    return encoder;
  }
  encoder->thread_count = 0;
  // A key frame every two seconds keeps scrubbing quick.
  encoder->gop_size = static_cast<int>(std::ceil(2 * rate.fps()));
  set_option(encoder.get(), "preset", "veryfast");
  set_option(encoder.get(), "crf", "18");
  return encoder;
}

CodecPtr make_sound_encoder(int channels) {
  CodecPtr encoder = make_encoder("aac");
  av_channel_layout_default(&encoder->ch_layout, channels);
  encoder->sample_fmt = AV_SAMPLE_FMT_FLTP;
  encoder->sample_rate = kMp4SampleRate;
  encoder->time_base = {1, kMp4SampleRate};
  encoder->bit_rate = int64_t{kBitsPerSecondPerChannel} * channels;
  set_option(encoder.get(), "aac_coder", "fast");
  return encoder;
}

/// A clock on which both tracks' lengths are whole numbers. The default, milliseconds, would round them.
int64_t movie_timescale(FrameRate rate) {
  const int64_t exact = std::lcm<int64_t>(kMp4SampleRate, rate.num);
  return exact <= 1'000'000 ? exact : kMp4SampleRate;
}

}  // namespace

int64_t samples_in(int64_t frames, FrameRate rate) {
  return av_rescale(frames, int64_t{kMp4SampleRate} * rate.den, rate.num);
}

class Mp4Writer::State {
 public:
  State(std::filesystem::path path, const Mp4Format& format) : file_(std::move(path)), format_(format) {
    AVFormatContext* const output = &file_.format();
    set_option(output, "movie_timescale", std::to_string(movie_timescale(format.rate)));
    if (format.use != Mp4Use::kProxySound)
      picture_ = add_track(make_picture_encoder(format.rate, format.size, format.use));
    if (format.use != Mp4Use::kProxyPicture) sound_ = add_track(make_sound_encoder(format.channels));
    if (!format.start_timecode.empty()) set_timecode(format.start_timecode);
    if (format.is_own_render) check(av_dict_set(&output->metadata, "encoding_tool", kRenderEncoder, 0), "tag a video");
    for (const Mp4Chapter& chapter : format.chapters) add_chapter(chapter);
    file_.begin();
  }

  void write_frame(const AVFrame& source, const Framing& framing) {
    const FramePtr frame = converter_.to_video(source, {picture_.encoder->width, picture_.encoder->height}, framing);
    frame->pts = picture_.written++;
    encode(picture_, frame.get());
  }

  void write_sound(std::span<const float> samples) {
    const size_t full = static_cast<size_t>(sound_.encoder->frame_size) * format_.channels;
    for (const float sample : samples) {
      // Float recordings may pass full scale, and the encoder refuses what is not a number.
      pending_.push_back(std::isnan(sample) ? 0 : std::clamp(sample, -1.0F, 1.0F));
      if (pending_.size() == full) encode_pending();
    }
  }

  void finish() {
    if (picture_.encoder) encode(picture_, nullptr);
    if (sound_.encoder) finish_sound();
    file_.finish();
  }

 private:
  struct Track {
    CodecPtr encoder;
    AVStream* stream = nullptr;
    int64_t written = 0;  ///< Frames or samples.
  };

  Track add_track(CodecPtr encoder) {
    check(avcodec_open2(encoder.get(), nullptr, nullptr), fmt::format("start the {} encoder", encoder->codec->name));
    AVStream* stream = allocated(avformat_new_stream(&file_.format(), nullptr));
    check(avcodec_parameters_from_context(stream->codecpar, encoder.get()), "set up an MP4 file");
    stream->time_base = encoder->time_base;
    stream->avg_frame_rate = encoder->framerate;
    return {std::move(encoder), stream};
  }

  void set_timecode(const std::string& text) {
    AVTimecode parsed{};
    if (av_timecode_init_from_string(&parsed, picture_.encoder->framerate, text.c_str(), nullptr) < 0) {
      fail("\"{}\" is no timecode at {} fps; write it as 01:00:00:00", text, format_frame_rate(format_.rate));
    }
    check(av_dict_set(&picture_.stream->metadata, "timecode", text.c_str(), 0), "set the timecode");
  }

  void add_chapter(const Mp4Chapter& source) {
    AVChapter* const chapter = allocated(static_cast<AVChapter*>(av_mallocz(sizeof(AVChapter))));
    AVFormatContext& output = file_.format();
    *chapter = {output.nb_chapters, picture_.encoder->time_base, source.frames.begin, source.frames.end};
    // The container owns it from here on.
    check(av_dynarray_add_nofree(static_cast<void*>(&output.chapters), reinterpret_cast<int*>(&output.nb_chapters),
                                 chapter),
          "add a chapter");
    check(av_dict_set(&chapter->metadata, "title", source.title.c_str(), 0), "name a chapter");
  }

  void finish_sound() {
    const std::vector<float> silence(format_.channels);
    const int64_t length = samples_in(picture_.written, format_.rate);
    while (sound_.written + std::ssize(pending_) / format_.channels < length) write_sound(silence);
    if (!pending_.empty()) encode_pending();
    encode(sound_, nullptr);
  }

  void encode_pending() {
    const FramePtr frame = make_frame();
    frame->format = AV_SAMPLE_FMT_FLTP;
    frame->sample_rate = kMp4SampleRate;
    frame->nb_samples = static_cast<int>(pending_.size()) / format_.channels;
    av_channel_layout_default(&frame->ch_layout, format_.channels);
    check(av_frame_get_buffer(frame.get(), 0), "allocate sound");
    for (int channel = 0; channel < format_.channels; ++channel) {
      auto* plane = reinterpret_cast<float*>(frame->data[channel]);
      for (int i = 0; i < frame->nb_samples; ++i) plane[i] = pending_[i * format_.channels + channel];
    }
    pending_.clear();
    frame->pts = sound_.written;
    sound_.written += frame->nb_samples;
    encode(sound_, frame.get());
  }

  /// Null ends the track.
  void encode(Track& track, const AVFrame* frame) {
    check(avcodec_send_frame(track.encoder.get(), frame), "encode a frame");
    const PacketPtr packet = make_packet();
    while (true) {
      const int status = avcodec_receive_packet(track.encoder.get(), packet.get());
      if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
      check(status, "encode a frame");
      if (&track == &picture_) packet->duration = 1;
      file_.write(*packet, *track.stream, track.encoder->time_base);
    }
  }

  Mp4File file_;
  Mp4Format format_;

  Track picture_, sound_;
  PictureConverter converter_;
  std::vector<float> pending_;  ///< [time, channel], less than one AAC frame.
};

Mp4Writer::Mp4Writer(const std::filesystem::path& path, const Mp4Format& format)
    : state_(std::make_unique<State>(path, format)) {}

Mp4Writer::~Mp4Writer() = default;

void Mp4Writer::write_frame(const Image& image) { write_frame(*to_frame(image)); }

void Mp4Writer::write_frame(const AVFrame& frame, const Framing& framing) { state_->write_frame(frame, framing); }

void Mp4Writer::write_sound(std::span<const float> samples) { state_->write_sound(samples); }

void Mp4Writer::finish() { state_->finish(); }

}  // namespace sav
