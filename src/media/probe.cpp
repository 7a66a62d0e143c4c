#include "media/probe.h"

#include <algorithm>
#include <array>
#include <span>

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "media/cadence.h"
#include "media/demuxer.h"
#include "media/orientation.h"
#include "media/start_timecode.h"
#include "media/stream_scan.h"
#include "media/tone_map.h"
#include "media/truncation.h"
#include "media/video_decoder.h"

namespace sav {
namespace {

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
  if ((first.flags & AV_FRAME_FLAG_INTERLACED) != 0) {
    return find_cadence({}, usable_rates({stream.codecpar->framerate, stream.avg_frame_rate}));
  }
  return find_cadence(scan.runs, usable_rates({stream.r_frame_rate, stream.avg_frame_rate}));
}

void require_stated_duration(const Demuxer& demuxer, Time duration) {
  // Elsewhere the stated length may take in a late start or a longer stream, and the size in bytes has been checked.
  constexpr std::array kStateEachStream{"mxf", "flac", "mp3", "aiff", "w64", "caf"};
  if (std::ranges::none_of(kStateEachStream, [&](const char* name) { return demuxer.is(name); })) return;
  const std::optional<Time> stated = stated_duration(demuxer);
  const Time slack = demuxer.is("flac") ? std::chrono::milliseconds(1) : kHeaderSlack;
  if (stated && duration + slack < *stated) fail_ended_early(demuxer.path(), duration, *stated);
}

void describe_picture(VideoDecoder decoder, MediaInfo& media) {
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
  require_stated_duration(demuxer, media.duration);

  const ImageSize size = display_size(*first);
  media.video = VideoInfo{size.width,
                          size.height,
                          rate,
                          variable,
                          is_hdr(*first),
                          read_start_timecode(demuxer, rate),
                          orientation_of(*first).rotation()};
}

Time sound_duration(Demuxer& demuxer) {
  demuxer.select(*demuxer.best_audio());
  const StreamScan scan = scan_stream(demuxer);
  const Time duration = scan.last_packet ? scan.last_packet->end - demuxer.stated_start() : Time{};
  require_stated_duration(demuxer, duration);
  return duration;
}

bool has_sound_stream(const AVFormatContext& format) {
  return std::ranges::any_of(std::span(format.streams, format.nb_streams),
                             [](const AVStream* stream) { return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO; });
}

}  // namespace

MediaInfo probe(const std::filesystem::path& path) {
  Demuxer demuxer(path);
  MediaInfo media{.path = plain_path(path)};
  if (const AVStream* sound = demuxer.best_audio()) {
    media.audio =
        AudioInfo{sound->codecpar->sample_rate, sound->codecpar->ch_layout.nb_channels, read_start_sample(demuxer)};
  }
  if (demuxer.best_video() != nullptr) {
    const bool loses_sound = !media.audio && has_sound_stream(demuxer.format());
    describe_picture(VideoDecoder(std::move(demuxer), 1), media);
    if (loses_sound) spdlog::warn("{}: its sound cannot be decoded, so it counts as silent", path.string());
  } else if (media.audio) {
    media.duration = sound_duration(demuxer);
  }
  if (media.duration <= Time{}) {
    fail_in(path, "has no picture or sound that can be read; check it, or convert it to MP4");
  }
  if (media.duration > kMaxTime) {
    fail_in(path, "lasts {}, over the limit of {}; cut it into parts", format_time(media.duration),
            format_time(kMaxTime));
  }
  return media;
}

}  // namespace sav
