#include "media/container/demuxer.h"

#include <span>
#include <string_view>
#include <utility>

#include "core/fail.h"
#include "core/files.h"
#include "core/interrupt.h"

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

/// A demuxer that fails this often at one place in the file will get no further.
constexpr int kMaxStalls = 64;

int refuse_to_open(AVFormatContext*, AVIOContext**, const char*, int, AVDictionary**) { return AVERROR(EPERM); }

std::span<AVStream*> streams_of(const AVFormatContext& format) { return {format.streams, format.nb_streams}; }

bool is_default(const AVStream& stream) { return (stream.disposition & AV_DISPOSITION_DEFAULT) != 0; }

}  // namespace

Demuxer::Demuxer(const MediaInfo& media) : path_(media.path), continued_in_(media.continued_in) {
  require_file(path_);
  if (!continued_in_.empty()) require_file(continued_in_);
  truncation_ = find_truncation(path_);
  open();
}

void Demuxer::open() {
  format_.reset();
  std::vector<FileBytes::Part> parts{{path_, truncation_.usable_bytes}};
  if (!continued_in_.empty()) parts.push_back({continued_in_, static_cast<int64_t>(fs::file_size(continued_in_))});
  file_ = std::make_unique<FileBytes>(std::move(parts));

  AVDictionary* options = nullptr;
  if (truncation_.unfinished_header) check(av_dict_set(&options, "ignore_length", "1", 0), "set up a demuxer");
  AVFormatContext* format = allocated(avformat_alloc_context());
  format->pb = file_->io();
  // This makes libav read an AVI by its index. Otherwise it counts frames, and all after a damaged one come early.
  if (truncation_.is_exact_riff) format->flags |= AVFMT_FLAG_SORT_DTS;
  format->io_open = refuse_to_open;
  format->format_whitelist = allocated(av_strdup(kContainers));
  format->probesize = kSearchBytes;
  format->max_analyze_duration = kSearchTime.count();
  // No file name is given, so the content alone decides the format, and "%d" in a name is not taken for a pattern.
  int status = avformat_open_input(&format, "", nullptr, &options);
  av_dict_free(&options);
  format_.reset(format);
  if (status >= 0) status = avformat_find_stream_info(format, nullptr);
  file_->require_no_read_error();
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

bool is_readable_sound(const AVStream& stream) {
  const AVCodecParameters& codec = *stream.codecpar;
  return codec.codec_type == AVMEDIA_TYPE_AUDIO && avcodec_find_decoder(codec.codec_id) != nullptr &&
         codec.sample_rate > 0 && codec.ch_layout.nb_channels > 0;
}

const AVStream* Demuxer::best_audio() const {
  const AVStream* best = nullptr;
  for (const AVStream* stream : streams_of(*format_)) {
    if (!is_readable_sound(*stream)) continue;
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
  skipped_damage_ = false;
  // Phones append depth and gain maps to a photograph, and those must not be read as further frames.
  if (is_still() && read_any_) return nullptr;
  PacketPtr packet = make_packet();
  for (int stalls = 0; packet->stream_index != selected_ || packet->size == 0;) {
    av_packet_unref(packet.get());
    const int64_t errors_before = demuxer_errors_logged(), position = avio_tell(file_->io());
    const int status = av_read_frame(format_.get(), packet.get());
    file_->require_no_read_error();
    if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
    // The Matroska demuxer steps over damage without a status.
    const bool complained = is("matroska") && demuxer_errors_logged() != errors_before;
    if (complained || (status < 0 && status != AVERROR_EOF)) skipped_damage_ = true;
    if (status >= 0) continue;
    throw_if_interrupted();
    if (avio_tell(file_->io()) <= position) ++stalls;
    if (status == AVERROR_EOF || stalls > kMaxStalls) return nullptr;
  }
  // Some splitters count each file's packets afresh, which looks like a loss at the join.
  if (!continued_in_.empty() && avio_tell(file_->io()) > truncation_.usable_bytes)
    packet->flags &= ~AV_PKT_FLAG_CORRUPT;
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
