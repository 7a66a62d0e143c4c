#include "media/probe/probe.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/stable_id.h"
#include "media/container/demuxer.h"
#include "media/decode/video_decoder.h"
#include "media/picture/orientation.h"
#include "media/picture/tone_map.h"
#include "media/probe/cadence.h"
#include "media/probe/file_tags.h"
#include "media/probe/sound_streams.h"
#include "media/probe/start_timecode.h"
#include "media/probe/stream_scan.h"

namespace sav {
namespace {

constexpr int kPositions = 5;
/// A seek lands on a key frame, which may be the first for every place, and black.
constexpr int kPicturePackets = 8;
constexpr size_t kBytesPerPacket = 1024;

void add_packets(Demuxer& demuxer, StableId& hash) {
  const bool is_picture = demuxer.stream().codecpar->codec_type == AVMEDIA_TYPE_VIDEO;
  for (int i = 0; i < (is_picture ? kPicturePackets : 1); ++i) {
    const PacketPtr packet = demuxer.read();
    if (!packet) return;
    const std::string_view bytes(reinterpret_cast<const char*>(packet->data), packet->size);
    // A picture begins with headers. Where a packet of uncompressed sound ends depends on libav's version.
    hash.add(bytes.substr(is_picture ? bytes.size() / 2 : 0, kBytesPerPacket));
    if (is_picture) hash.add(std::to_string(bytes.size()));
  }
}

/// A hash of a few packets from across `span` of the selected stream, on the container's clock. Neither the file's
/// name nor its metadata has a part in it.
std::string read_fingerprint(Demuxer& demuxer, TimeSpan span) {
  StableId hash;
  if (demuxer.has_full_index() && demuxer.stream().codecpar->codec_type == AVMEDIA_TYPE_VIDEO) {
    AVStream* stream = &demuxer.stream();
    for (int i = 0; i < avformat_index_get_entries_count(stream); ++i) {
      hash.add(std::to_string(avformat_index_get_entry(stream, i)->size));
    }
  }
  for (int position = 0; position < kPositions; ++position) {
    const bool sought =
        !demuxer.is_still() && demuxer.seek(span.begin + span.length() * (2 * position + 1) / (2 * kPositions));
    if (!sought && position == 0) demuxer.rewind();
    add_packets(demuxer, hash);
  }
  return hash.hex();
}

/// Headers count a lossy codec's delay and padding, and packets do not.
constexpr Time kHeaderSlack = std::chrono::milliseconds(250);
constexpr double kMaxFps = 1000;

std::vector<FrameRate> usable_rates(std::initializer_list<AVRational> rates) {
  std::vector<FrameRate> usable;
  for (const AVRational rate : rates) {
    if (rate.num > 0 && rate.den > 0 && av_q2d(rate) < kMaxFps) usable.push_back({rate.num, rate.den});
  }
  return usable;
}

Cadence cadence_of(const AVStream& stream, const AVFrame& first, const StreamScan& scan) {
  // Where each field is a packet, the packets come at twice the frame rate.
  if (is_interlaced(first)) {
    return find_cadence({}, usable_rates({stream.codecpar->framerate, stream.avg_frame_rate}));
  }
  return find_cadence(scan.runs, usable_rates({stream.r_frame_rate, stream.avg_frame_rate}));
}

bool indexes_missing_bytes(const Demuxer& demuxer) {
  const AVFormatContext& format = demuxer.format();
  return std::ranges::any_of(std::span(format.streams, format.nb_streams), [&](AVStream* stream) {
    const AVIndexEntry* last = avformat_index_get_entry(stream, avformat_index_get_entries_count(stream) - 1);
    return last != nullptr && last->pos + last->size > demuxer.truncation().usable_bytes;
  });
}

/// Whether the selected stream, which lasts `duration`, should have gone on. A header may overstate the size of a file
/// that is all there.
bool is_cut_short(const Demuxer& demuxer, const StreamScan& scan, Time duration) {
  const Truncation& truncation = demuxer.truncation();
  if (truncation.unfinished_header) return true;
  if (demuxer.is("mpegts")) return scan.cut_short || truncation.lacks_bytes;
  if (demuxer.has_full_index()) {
    return indexes_missing_bytes(demuxer) || std::cmp_less(truncation.usable_bytes, fs::file_size(demuxer.path()));
  }
  const std::optional<Time> stated = stated_duration(demuxer);
  const Time slack = demuxer.is("flac") ? std::chrono::milliseconds(1) : kHeaderSlack;
  const bool falls_short = stated && duration + slack < *stated;
  if (scan.cut_short || truncation.lacks_bytes) return falls_short || !stated;
  // Elsewhere the stated length may take in a late start or a longer stream.
  constexpr std::array kContainersWithStreamLengths{"mxf", "flac", "mp3", "aiff", "w64", "caf"};
  return falls_short &&
         std::ranges::any_of(kContainersWithStreamLengths, [&](const char* name) { return demuxer.is(name); });
}

/// Fills in the fields that picture and sound share, once the selected stream has been measured from `origin` on.
void describe_stream(Demuxer& demuxer, const StreamScan& scan, Time origin, ProbedFile& file) {
  const Time duration = file.media.duration;
  if (duration <= Time{} || duration > kMaxTime) return;
  if (is_cut_short(demuxer, scan, duration)) file.damage = "is cut short after " + format_time(duration);
  if (demuxer.is("mpegts")) file.transport_time = origin;
  file.media.fingerprint = read_fingerprint(demuxer, {origin, origin + duration});
}

FieldOrder field_order_of(const AVFrame& frame) {
  if (!is_interlaced(frame)) return FieldOrder::kProgressive;
  return (frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0 ? FieldOrder::kTopFirst : FieldOrder::kBottomFirst;
}

void describe_picture(VideoDecoder decoder, ProbedFile& file) {
  MediaInfo& media = file.media;
  const FramePtr first = std::move(decoder.next()->picture);
  const Time origin = decoder.origin();
  Demuxer demuxer = std::move(decoder).release();
  const StreamScan scan = demuxer.is_still() ? StreamScan{} : scan_stream(demuxer);
  const auto [rate, variable] = cadence_of(demuxer.stream(), *first, scan);

  const TimeSpan last = scan.last_packet.value_or(TimeSpan{origin, origin});
  if (variable) {
    media.duration = (last.empty() ? last.begin + rate.time_of(1) : last.end) - origin;
  } else {
    // A quarter frame back, so that a second field counts with its frame.
    media.duration = rate.time_of(rate.nearest_frame(last.begin - origin - rate.time_of(1) / 4) + 1);
    if (last.length() > 2 * rate.time_of(1)) media.duration = last.end - origin;  // The last frame is held.
  }

  const ImageSize size = display_size(*first);
  media.video = VideoInfo{size.width,
                          size.height,
                          rate,
                          variable,
                          is_hdr(*first),
                          read_start_timecode(demuxer, rate),
                          orientation_of(*first).rotation(),
                          field_order_of(*first),
                          pixel_aspect(*first)};
  describe_stream(demuxer, scan, origin, file);
  describe_sound_span(demuxer, origin, media);
}

void describe_sound(Demuxer& demuxer, ProbedFile& file) {
  demuxer.select(*demuxer.best_audio());
  const StreamScan scan = scan_stream(demuxer);
  if (scan.last_packet) file.media.duration = scan.last_packet->end - demuxer.stated_start();
  describe_stream(demuxer, scan, demuxer.stated_start(), file);
}

/// If the picture of a transport stream has no key frame, describes it as the end of another file's.
bool describe_continuation(ProbedFile& file) {
  Demuxer demuxer(file.media.path);
  if (!demuxer.is("mpegts")) return false;
  demuxer.select(*demuxer.best_video());
  const AVRational unit = demuxer.stream().time_base;
  FrameSpan ticks{INT64_MAX, INT64_MIN};
  while (const PacketPtr packet = demuxer.read()) {
    if ((packet->flags & AV_PKT_FLAG_KEY) != 0) return false;
    if (packet->pts == AV_NOPTS_VALUE) continue;
    ticks = {std::min(ticks.begin, packet->pts),
             std::max(ticks.end, packet->pts + std::max<int64_t>(packet->duration, 1))};
  }
  if (ticks.empty()) return false;
  file.transport_time = to_time(ticks.begin, unit);
  file.media.duration = to_time(ticks.length(), unit);
  file.lacks_key_frame = true;
  return true;
}

bool has_sound_stream(const AVFormatContext& format) {
  return std::ranges::any_of(std::span(format.streams, format.nb_streams),
                             [](const AVStream* stream) { return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO; });
}

}  // namespace

ProbedFile probe_file(const std::filesystem::path& path) {
  Demuxer demuxer(path);
  ProbedFile file{.media = {.path = plain_path(path)},
                  .created = read_creation_time(demuxer.format()),
                  .is_own_render = tag_of(demuxer.format().metadata, "encoder") == kRenderEncoder};
  MediaInfo& media = file.media;
  if (const AVStream* sound = demuxer.best_audio()) {
    media.audio =
        AudioInfo{sound->codecpar->sample_rate, sound->codecpar->ch_layout.nb_channels, read_start_sample(demuxer)};
    describe_more_sound(demuxer, media);
  }
  if (demuxer.best_video() != nullptr) {
    const bool loses_sound = !media.audio && has_sound_stream(demuxer.format());
    try {
      describe_picture(VideoDecoder(std::move(demuxer), 1), file);
    } catch (const Error&) {
      if (!describe_continuation(file)) throw;
    }
    if (loses_sound) spdlog::warn("{}: its sound cannot be decoded, so it counts as silent", path.string());
  } else if (media.audio) {
    describe_sound(demuxer, file);
  }
  if (media.duration <= Time{}) {
    fail_in(path, "has no picture or sound that can be read; check it, or convert it to MP4");
  }
  if (media.duration > kMaxTime) {
    fail_in(path, "lasts {}, over the limit of {}; cut it into parts", format_time(media.duration),
            format_time(kMaxTime));
  }
  return file;
}

MediaInfo probe(const std::filesystem::path& path) {
  ProbedFile file = probe_file(path);
  if (file.lacks_key_frame) fail_in(path, "has no key frame to decode from; use it with the file that it continues");
  return std::move(file.media);
}

}  // namespace sav
