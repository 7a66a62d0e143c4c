#include "media/demuxer.h"

#include <span>
#include <string_view>
#include <utility>

#include "core/fail.h"
#include "core/files.h"
#include "core/interrupt.h"
#include "media/truncation.h"

namespace sav {
namespace {

/// Containers that hold their own media and clock. This leaves out playlists, bare video streams and text.
constexpr const char* kContainers =
    "mov,matroska,mpegts,mpeg,mxf,avi,asf,flv,ogg,dv,nut,ivf,yuv4mpegpipe,gif,"
    "wav,w64,aiff,caf,flac,mp3,aac,ac3,eac3,"
    "jpeg_pipe,png_pipe,webp_pipe,tiff_pipe,bmp_pipe,ppm_pipe,pgm_pipe";

/// How far to look for a stream that starts late. Most files are understood long before.
constexpr int64_t kSearchBytes = int64_t{64} << 20;
constexpr Time kSearchTime = std::chrono::seconds(30);

int refuse_to_open(AVFormatContext*, AVIOContext**, const char*, int, AVDictionary**) { return AVERROR(EPERM); }

std::span<AVStream*> streams_of(const AVFormatContext& format) { return {format.streams, format.nb_streams}; }

bool is_default(const AVStream& stream) { return (stream.disposition & AV_DISPOSITION_DEFAULT) != 0; }

}  // namespace

Demuxer::Demuxer(std::filesystem::path path) : path_(std::move(path)) {
  capture_libav_log();
  require_file(path_);
  require_stated_size(path_);
  open();
  if (has_full_index()) require_indexed_packets(path_, *format_);
}

void Demuxer::open() {
  format_.reset();
  AVIOContext* file = nullptr;
  if (const int status = avio_open(&file, ("file:" + path_.string()).c_str(), AVIO_FLAG_READ); status < 0) {
    fail_in(path_, "cannot read it ({}); check the path and its permissions", libav_message(status));
  }
  file_.reset(file);

  AVFormatContext* format = allocated(avformat_alloc_context());
  format->pb = file;
  format->io_open = refuse_to_open;
  format->format_whitelist = allocated(av_strdup(kContainers));
  format->probesize = kSearchBytes;
  format->max_analyze_duration = kSearchTime.count();
  // Without a name, the content alone decides the format, and "%d" is no pattern.
  int status = avformat_open_input(&format, "", nullptr, nullptr);
  format_.reset(format);
  if (status >= 0) status = avformat_find_stream_info(format, nullptr);
  if (status < 0) {
    fail_in(path_, "is not a video, sound or picture file that can be read; check it, or convert it to MP4");
  }
  read_any_ = false;
}

bool Demuxer::is(const char* name) const { return av_match_name(name, format_->iformat->name) != 0; }

bool Demuxer::is_still() const { return std::string_view(format_->iformat->name).ends_with("_pipe"); }

const AVStream* Demuxer::best_video() const {
  const auto rank = [](const AVStream& stream) {
    return std::pair(is_default(stream), int64_t{stream.codecpar->width} * stream.codecpar->height);
  };
  const AVStream* best = nullptr;
  for (const AVStream* stream : streams_of(*format_)) {
    if (stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO) continue;
    if ((stream->disposition & (AV_DISPOSITION_ATTACHED_PIC | AV_DISPOSITION_TIMED_THUMBNAILS)) != 0) continue;
    if ((stream->disposition & AV_DISPOSITION_DEPENDENT) != 0) continue;  // One tile of a picture.
    if (best == nullptr || rank(*stream) > rank(*best)) best = stream;
  }
  return best;
}

const AVStream* Demuxer::best_audio() const {
  const AVStream* best = nullptr;
  for (const AVStream* stream : streams_of(*format_)) {
    const AVCodecParameters& codec = *stream->codecpar;
    if (codec.codec_type != AVMEDIA_TYPE_AUDIO || avcodec_find_decoder(codec.codec_id) == nullptr) continue;
    if (codec.sample_rate <= 0 || codec.ch_layout.nb_channels <= 0) continue;
    if (best == nullptr || (is_default(*stream) && !is_default(*best))) best = stream;
  }
  return best;
}

void Demuxer::select(const AVStream& stream) {
  selected_ = stream.index;
  for (AVStream* each : streams_of(*format_)) each->discard = each == &stream ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
}

Time Demuxer::stated_start() const {
  return stream().start_time != AV_NOPTS_VALUE ? to_time(stream().start_time, stream().time_base) : Time{};
}

CodecPtr Demuxer::make_decoder() const {
  const AVCodecParameters& parameters = *stream().codecpar;
  const AVCodec* codec = avcodec_find_decoder(parameters.codec_id);
  if (codec == nullptr) {
    fail_in(path_, "FFmpeg has no decoder for its codec ({}); convert it to H.264 or ProRes",
            avcodec_get_name(parameters.codec_id));
  }
  CodecPtr decoder(allocated(avcodec_alloc_context3(codec)));
  check(avcodec_parameters_to_context(decoder.get(), &parameters), "set up a decoder");
  decoder->pkt_timebase = stream().time_base;
  return decoder;
}

PacketPtr Demuxer::read() {
  throw_if_interrupted();
  // Phones append depth and gain maps to a photograph, which are no further frames.
  if (is_still() && read_any_) return nullptr;
  PacketPtr packet = make_packet();
  do {
    av_packet_unref(packet.get());
    const int64_t errors_before = demuxer_errors_logged();
    int status = av_read_frame(format_.get(), packet.get());
    // The Matroska demuxer steps over damage without a status.
    if (is("matroska") && demuxer_errors_logged() != errors_before) status = AVERROR_INVALIDDATA;
    if (status == AVERROR_EOF) return nullptr;
    if (status < 0) {
      fail_in(path_, "is damaged before byte {} ({}); copy it again, or re-encode it with ffmpeg",
              avio_tell(file_.get()), libav_message(status));
    }
  } while (packet->stream_index != selected_ || packet->size == 0);
  read_any_ = true;
  return packet;
}

bool Demuxer::seek(Time stream_time) {
  const int64_t ticks = to_ticks(stream_time, stream().time_base);
  return avformat_seek_file(format_.get(), selected_, INT64_MIN, ticks, ticks, 0) >= 0;
}

void Demuxer::rewind() {
  open();
  if (std::cmp_greater_equal(selected_, format_->nb_streams)) {
    fail_in(path_, "changed while it was being read; wait until it is copied, then run again");
  }
  select(stream());
}

}  // namespace sav
