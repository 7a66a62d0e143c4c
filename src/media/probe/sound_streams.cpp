#include "media/probe/sound_streams.h"

#include <span>

#include "media/probe/stream_scan.h"

namespace sav {

std::vector<const AVStream*> sound_streams(const Demuxer& demuxer) {
  const AVStream* const best = demuxer.best_audio();
  if (best == nullptr) return {};
  std::vector<const AVStream*> streams{best};
  for (const AVStream* stream : std::span(demuxer.format().streams, demuxer.format().nb_streams)) {
    if (stream != best && is_readable_sound(*stream)) streams.push_back(stream);
  }
  return streams;
}

void describe_more_sound(const Demuxer& demuxer, MediaInfo& media) {
  const std::vector<const AVStream*> streams = sound_streams(demuxer);
  if (streams.size() < 2) return;
  media.audio->stream_index = streams.front()->index;
  for (const AVStream* stream : std::span(streams).subspan(1)) {
    media.more_audio.push_back(
        {stream->codecpar->sample_rate, stream->codecpar->ch_layout.nb_channels, std::nullopt, stream->index});
  }
}

void describe_sound_span(Demuxer& demuxer, Time origin, MediaInfo& media) {
  // Less than this is a lossy codec's delay or padding.
  constexpr Time kSlack = std::chrono::milliseconds(100);
  if (!media.audio) return;
  demuxer.select(*demuxer.best_audio());
  const Time begin = demuxer.stated_start() - origin;
  const std::optional<TimeSpan> last = scan_stream(demuxer).last_packet;
  if (!last || last->end - origin <= begin || last->end - origin - begin > kMaxTime) return;
  TimeSpan span{begin, last->end - origin};
  if (abs(span.begin) < kSlack) span.begin = {};
  if (abs(span.end - media.duration) < kSlack) span.end = media.duration;
  if (span != TimeSpan{{}, media.duration}) media.sound_span = span;
}

}  // namespace sav
