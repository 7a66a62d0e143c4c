#include "media/probe/stream_scan.h"

#include <algorithm>
#include <deque>

namespace sav {
namespace {

using namespace std::chrono_literals;

/// Reading a file of this size from end to end takes a moment.
constexpr uintmax_t kSmallFileBytes = uintmax_t{32} << 20;
constexpr int kSections = 8;
constexpr size_t kSectionPackets = 120;
/// Twice as many frames as can be reordered, since each field may be a packet.
constexpr size_t kTailPackets = 34;
constexpr int kPacketsAfterDamage = 8;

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

struct SeenPacket {
  TimeSpan shown;
  std::optional<Time> decoded;
};

/// Where the picture stops because frames that were due to be decoded after `tail` are missing.
std::optional<Time> first_missing_frame(const std::deque<SeenPacket>& tail) {
  Time interval{};
  std::vector<Time> shown;
  for (size_t i = 0; i < tail.size(); ++i) {
    shown.push_back(tail[i].shown.begin);
    if (i > 0 && tail[i].decoded && tail[i - 1].decoded) {
      interval = std::max(interval, *tail[i].decoded - *tail[i - 1].decoded);
    }
  }
  if (interval == Time{} || !tail.back().decoded) return std::nullopt;
  std::ranges::sort(shown);
  const auto before = std::ranges::adjacent_find(
      shown, [&](Time one, Time next) { return next > *tail.back().decoded && next - one > interval * 3 / 2; });
  return before == shown.end() ? std::nullopt : std::optional(*before + interval);
}

/// Removes the packets that a crash or a file split damaged at the end of a picture stream. True if there was damage.
bool trim_tail(const Demuxer& demuxer, bool last_is_corrupt, std::deque<SeenPacket>& tail) {
  // A transport stream does not say how long a frame is, so a cut shows only in the file's size or the frames' order.
  const bool is_transport = demuxer.is("mpegts"), lacks_bytes = demuxer.truncation().lacks_bytes;
  const bool last_is_cut = last_is_corrupt || (is_transport && (lacks_bytes || first_missing_frame(tail)));
  if (!last_is_cut && !lacks_bytes && !demuxer.skipped_damage()) return false;
  const size_t count = tail.size();
  if (last_is_cut && count > 1) tail.pop_back();
  if (const std::optional<Time> missing = first_missing_frame(tail)) {
    std::erase_if(tail, [&](const SeenPacket& packet) { return packet.shown.begin > *missing; });
  }
  return tail.size() < count || demuxer.skipped_damage();
}

/// Reads up to `limit` packets into `scan`.
void scan_packets(Demuxer& demuxer, size_t limit, StreamScan& scan) {
  const AVStream& stream = demuxer.stream();
  const bool is_video = stream.codecpar->codec_type == AVMEDIA_TYPE_VIDEO;
  scan.runs.emplace_back();
  std::deque<SeenPacket> tail;
  bool last_is_corrupt = false;
  int unsettled = 0;
  const auto count_until = [&](size_t left) {
    for (; tail.size() > left; tail.pop_front()) {
      if (!scan.last_packet || tail.front().shown.begin > scan.last_packet->begin)
        scan.last_packet = tail.front().shown;
    }
  };
  for (size_t count = 0; count < limit; ++count) {
    const PacketPtr packet = demuxer.read();
    if (!packet) break;
    // Frames lost to damage must not count as a change of rate. With reordering, the gap shows a few packets later.
    if (demuxer.skipped_damage() || (packet->flags & AV_PKT_FLAG_CORRUPT) != 0) unsettled = kPacketsAfterDamage;
    if (unsettled > 0) {
      --unsettled;
      scan.runs.emplace_back();
    }
    std::optional<Time> decoded;
    if (packet->dts != AV_NOPTS_VALUE) decoded = to_time(packet->dts, stream.time_base);
    // Decoding times are spaced like display times, and have no holes where a section cuts through reordered frames.
    if (is_video && decoded) scan.runs.back().push_back(*decoded);
    if (timestamp_of(*packet) == AV_NOPTS_VALUE || (packet->flags & AV_PKT_FLAG_DISCARD) != 0) continue;
    const TimeSpan span = span_of(*packet, demuxer);
    if (span.end < span.begin) continue;  // All padding.
    tail.push_back({span, decoded});
    last_is_corrupt = (packet->flags & AV_PKT_FLAG_CORRUPT) != 0;
    count_until(kTailPackets);
  }
  if (limit != SIZE_MAX) return;
  if (is_video && !tail.empty()) scan.cut_short = trim_tail(demuxer, last_is_corrupt, tail);
  count_until(0);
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

/// The stated span, less what an index lists beyond the end of the file.
TimeSpan present_span(const Demuxer& demuxer) {
  TimeSpan span = stated_span(demuxer);
  if (!demuxer.has_full_index() || !demuxer.truncation().lacks_bytes) return span;
  AVStream* stream = &demuxer.stream();
  for (int i = avformat_index_get_entries_count(stream) - 1; i >= 0; --i) {
    const AVIndexEntry& entry = *avformat_index_get_entry(stream, i);
    span.end = std::min(span.end, to_time(entry.timestamp, stream->time_base));
    if (entry.pos + entry.size <= demuxer.truncation().usable_bytes) break;
  }
  return span;
}

/// Reads the end of the stream, and a few sections before it. Has no last packet if seeking does not work.
StreamScan scan_in_part(Demuxer& demuxer, TimeSpan span) {
  StreamScan scan;
  for (Time margin = 2s; !scan.last_packet; margin *= 2) {
    if (margin > span.length() || !demuxer.seek(span.end - margin)) return {};
    scan_packets(demuxer, SIZE_MAX, scan);
  }
  if (demuxer.has_full_index() || demuxer.stream().codecpar->codec_type != AVMEDIA_TYPE_VIDEO) return scan;
  for (int i = 0; i < kSections; ++i) {
    if (demuxer.seek(span.begin + span.length() * i / kSections)) scan_packets(demuxer, kSectionPackets, scan);
  }
  return scan;
}

}  // namespace

StreamScan scan_stream(Demuxer& demuxer) {
  StreamScan scan;
  if (demuxer.has_full_index() || std::filesystem::file_size(demuxer.path()) > kSmallFileBytes) {
    scan = scan_in_part(demuxer, present_span(demuxer));
  }
  if (!scan.last_packet) {
    demuxer.rewind();
    scan_packets(demuxer, SIZE_MAX, scan);
  }
  if (demuxer.has_full_index()) scan.runs = {indexed_times(demuxer.stream())};
  return scan;
}

std::optional<Time> stated_duration(const Demuxer& demuxer) {
  const AVStream& stream = demuxer.stream();
  // libav scales an AVI's length down to the bytes that are there.
  if (demuxer.is("avi")) {
    return stream.nb_frames > 0 ? std::optional(to_time(stream.nb_frames, stream.time_base)) : std::nullopt;
  }
  const TimeSpan span = stated_span(demuxer);
  return span.empty() ? std::nullopt : std::optional(span.length());
}

}  // namespace sav
