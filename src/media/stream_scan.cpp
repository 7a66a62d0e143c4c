#include "media/stream_scan.h"

#include <algorithm>

namespace sav {
namespace {

using namespace std::chrono_literals;

/// Reading a file of this size from end to end takes a moment.
constexpr uintmax_t kSmallFileBytes = uintmax_t{32} << 20;
constexpr int kStretches = 8;
constexpr size_t kStretchPackets = 120;

/// When the packet begins and ends, without the padding that fills up the last one of a sound.
TimeSpan span_of(const AVPacket& packet, const Demuxer& demuxer) {
  const AVStream& stream = demuxer.stream();
  int64_t begin = timestamp_of(packet);
  // A program stream may leave out when its last frame is shown, which is a fixed delay after the last is decoded.
  if (demuxer.is("mpeg") && packet.dts != AV_NOPTS_VALUE) {
    begin = std::max(begin, packet.dts + stream.codecpar->video_delay * packet.duration);
  }
  TimeSpan span{to_time(begin, stream.time_base), to_time(av_sat_add64(begin, packet.duration), stream.time_base)};
  size_t size = 0;
  const uint8_t* skip = av_packet_get_side_data(&packet, AV_PKT_DATA_SKIP_SAMPLES, &size);
  if (size >= 8 && stream.codecpar->codec_id == AV_CODEC_ID_MP3 && stream.codecpar->sample_rate > 0) {
    span.end -= to_time(AV_RL32(skip + 4), {1, stream.codecpar->sample_rate});
  }
  return span;
}

/// Reads up to `limit` packets into `scan`.
void read_stretch(Demuxer& demuxer, size_t limit, StreamScan& scan) {
  const AVStream& stream = demuxer.stream();
  const bool is_video = stream.codecpar->codec_type == AVMEDIA_TYPE_VIDEO;
  FrameRun& run = scan.runs.emplace_back();
  for (size_t count = 0; count < limit; ++count) {
    const PacketPtr packet = demuxer.read();
    if (!packet) return;
    // Decoding times are spaced like display times, and have no holes where a stretch cuts through reordered frames.
    if (is_video && packet->dts != AV_NOPTS_VALUE) run.push_back(to_time(packet->dts, stream.time_base));
    if (timestamp_of(*packet) == AV_NOPTS_VALUE || (packet->flags & AV_PKT_FLAG_DISCARD) != 0) continue;
    const TimeSpan span = span_of(*packet, demuxer);
    if (span.end < span.begin) continue;  // All padding.
    if (!scan.last_packet || span.begin > scan.last_packet->begin) scan.last_packet = span;
  }
}

FrameRun indexed_times(AVStream& stream) {
  FrameRun run(avformat_index_get_entries_count(&stream));
  for (int i = 0; i < std::ssize(run); ++i) {
    run[i] = to_time(avformat_index_get_entry(&stream, i)->timestamp, stream.time_base);
  }
  return run;
}

/// Where the header puts the selected stream, or failing that the file. Empty if the length is a guess.
TimeSpan stated_span(const Demuxer& demuxer) {
  const AVFormatContext& format = demuxer.format();
  const AVStream& stream = demuxer.stream();
  if (format.duration_estimation_method == AVFMT_DURATION_FROM_BITRATE) return {};
  const Time duration = stream.duration > 0 ? to_time(stream.duration, stream.time_base) : Time(format.duration);
  const Time begin = demuxer.stated_start();
  return {begin, begin + std::clamp(duration, Time{}, 2 * kMaxTime)};
}

/// Reads the end of the stream, and a few stretches before it. Has no last packet if seeking does not work.
StreamScan scan_in_part(Demuxer& demuxer, TimeSpan span) {
  StreamScan scan;
  for (Time margin = 2s; !scan.last_packet; margin *= 2) {
    if (margin > span.length() || !demuxer.seek(span.end - margin)) return {};
    read_stretch(demuxer, SIZE_MAX, scan);
  }
  if (demuxer.has_full_index() || demuxer.stream().codecpar->codec_type != AVMEDIA_TYPE_VIDEO) return scan;
  for (int i = 0; i < kStretches; ++i) {
    if (demuxer.seek(span.begin + span.length() * i / kStretches)) read_stretch(demuxer, kStretchPackets, scan);
  }
  return scan;
}

}  // namespace

StreamScan scan_stream(Demuxer& demuxer) {
  StreamScan scan;
  if (demuxer.has_full_index() || std::filesystem::file_size(demuxer.path()) > kSmallFileBytes) {
    scan = scan_in_part(demuxer, stated_span(demuxer));
  }
  if (!scan.last_packet) {
    demuxer.rewind();
    read_stretch(demuxer, SIZE_MAX, scan);
  }
  if (demuxer.has_full_index()) scan.runs = {indexed_times(demuxer.stream())};
  return scan;
}

std::optional<Time> stated_duration(const Demuxer& demuxer) {
  const TimeSpan span = stated_span(demuxer);
  return span.empty() ? std::nullopt : std::optional(span.length());
}

}  // namespace sav
