#include "media/decode/video_reader.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "core/fail.h"
#include "core/whole_frames.h"
#include "media/decode/nvdec.h"
#include "media/decode/video_decoder.h"
#include "media/filter_graph.h"
#include "media/picture/picture_converter.h"

namespace sav {
namespace {

/// Makes a whole picture of each field of an interlaced frame, with libavfilter's bwdif.
class Deinterlacer {
 public:
  /// The earlier field first. The result depends on the arguments alone, and so not on where decoding began.
  /// `before` and `after` are the neighbouring frames, or null.
  std::array<FramePtr, 2> fields_of(const AVFrame* before, const AVFrame& frame, const AVFrame* after);

 private:
  std::array<FramePtr, 2> filter(const AVFrame* before, const AVFrame& frame, const AVFrame* after);

  std::optional<FilterGraph> graph_;
};

/// Whether the frame is interlaced, and large enough for the filter.
inline bool needs_deinterlacing(const AVFrame& frame) {
  return is_interlaced(frame) && frame.width >= 16 && frame.height >= 16;
}

std::array<FramePtr, 2> Deinterlacer::fields_of(const AVFrame* before, const AVFrame& frame, const AVFrame* after) {
  if (!graph_ || !graph_->accepts(frame)) {
    graph_.emplace("bwdif=mode=send_field:deint=interlaced", frame);
    filter(before, frame, after);  // bwdif ignores the neighbours of the first field that it sees.
  }
  return filter(before, frame, after);
}

std::array<FramePtr, 2> Deinterlacer::filter(const AVFrame* before, const AVFrame& frame, const AVFrame* after) {
  std::array<FramePtr, 2> last_two;
  const auto push = [&](const AVFrame& input) {
    graph_->push(input);
    while (FramePtr output = graph_->pull()) last_two = {std::move(last_two[1]), std::move(output)};
  };
  // Marked progressive, a neighbour passes through the filter at no cost.
  const auto push_neighbour = [&](const AVFrame* given) {
    const FramePtr view(allocated(av_frame_clone(given != nullptr && graph_->accepts(*given) ? given : &frame)));
    view->flags &= ~AV_FRAME_FLAG_INTERLACED;
    view->repeat_pict = 0;
    push(*view);
  };
  push_neighbour(before);
  push(frame);
  push_neighbour(after);
  if (!last_two[0]) throw std::logic_error("bwdif held a field back");
  return last_two;
}

/// A few whole frames between two damaged spans are of no use.
constexpr Time kShortestIntactSpan = std::chrono::milliseconds(250);

Time first_tick_from(Time time, FrameRate rate) { return rate.time_of(frames_at_least(time, rate)); }

}  // namespace

struct VideoReader::State {
  MediaInfo media;
  std::optional<FrameRate> sampled_at;
  bool jumps;
  FrameWatcher watcher;
  VideoDecoder decoder;
  PictureConverter converter;
  Deinterlacer deinterlacer;
  TimeSpan own;  ///< From the first whole frame to the last moment of this file's last.
  bool has_fields = false;
  FramePtr previous;  ///< Of an interlaced `current`.
  DecodedFrame current;
  std::array<FramePtr, 2> fields;        ///< Of `current`, once it has been deinterlaced.
  std::optional<DecodedFrame> upcoming;  ///< Decoded to learn when `current` ends.
  std::vector<TimeSpan> damage;

  State(MediaInfo probed, const VideoReaderOptions& options)
      : media(std::move(probed)),
        sampled_at(options.sampled_at),
        jumps(options.jumps || !options.sampled_at),
        watcher(options.watcher),
        decoder(Demuxer(media), options.threads, options.gpu) {
    take_first_frame();
    own = {current.time, std::max(current.time, media.duration - 3 * kFrameTolerance)};
    note_damage({Time{}, current.time});
  }

  [[nodiscard]] Time period() const { return media.video->rate.time_of(1); }

  void take_first_frame() {
    std::optional<DecodedFrame> first = decoder.next();
    if (!first) fail_in(media.path, "changed while it was being read; wait until it is copied, then run again");
    current = {};
    show(std::move(*first));
  }

  void show(DecodedFrame frame) {
    const bool interlaced = needs_deinterlacing(*frame.picture);
    has_fields = has_fields || interlaced;
    previous = interlaced && !frame.follows_damage ? std::move(current.picture) : nullptr;
    current = std::move(frame);
    fields = {};
    upcoming.reset();
    if (watcher) watcher(current_picture(), current.time);
  }

  const AVFrame& current_picture() {
    copy_to_host(current.picture);
    return *current.picture;
  }

  const AVFrame& field_at(Time time) {
    if (!fields[0]) {
      const bool goes_on = upcoming && !upcoming->follows_damage;
      if (previous) copy_to_host(previous);
      if (goes_on) copy_to_host(upcoming->picture);
      fields = deinterlacer.fields_of(previous.get(), current_picture(), goes_on ? upcoming->picture.get() : nullptr);
    }
    return *fields[time + kFrameTolerance < current.time + period() / 2 ? 0 : 1];
  }

  /// Goes back, or jumps ahead where that saves work.
  void seek_if_needed(Time time) {
    // Deinterlacing needs the frame before.
    const Time target = time + kFrameTolerance - (has_fields ? period() * 3 / 2 : Time{});
    if (time + kFrameTolerance < current.time || (jumps && decoder.seek_is_shorter(target))) {
      decoder.seek(target);
      take_first_frame();
    }
  }

  /// Makes `current` the frame on display at `time`.
  void advance_to(Time time) {
    const FrameDemand demand = [&](TimeSpan shown) {
      if (watcher || shown.contains(own.end)) return true;
      const Time earliest = std::max(time, shown.begin - kFrameTolerance);
      return (sampled_at ? first_tick_from(earliest, *sampled_at) : earliest) + kFrameTolerance < shown.end;
    };
    while (true) {
      if (!upcoming) {
        upcoming = decoder.next(demand);
        if (!upcoming || upcoming->follows_damage) note_damage({current_end(), upcoming ? upcoming->time : kMaxTime});
      }
      if (!upcoming || upcoming->time > time + kFrameTolerance) return;
      show(std::move(*upcoming));
    }
  }

  [[nodiscard]] Time current_end() const {
    return current.time + std::max(to_time(current.picture->duration, current.picture->time_base), period());
  }

  void note_damage(TimeSpan span) {
    span.end = std::min(span.end, media.duration);
    if (span.length() < period() * 3 / 4) return;
    if (damage.empty() || !TimeSpan{damage.back().begin, damage.back().end + kShortestIntactSpan}.contains(span.begin))
      damage.push_back(span);
    damage.back().end = span.end;
  }
};

VideoReader::VideoReader(const MediaInfo& media, const VideoReaderOptions& options) {
  if (!media.video) fail_in(media.path, "has no picture; name a video file");
  state_ = std::make_unique<State>(media, options);
}

VideoReader::~VideoReader() = default;
VideoReader::VideoReader(VideoReader&&) noexcept = default;
VideoReader& VideoReader::operator=(VideoReader&&) noexcept = default;

const AVFrame& VideoReader::frame_at(Time time) {
  State& state = *state_;
  time = std::clamp(time, state.own.begin, state.media.continued_in.empty() ? state.own.end : kMaxTime);
  state.seek_if_needed(time);
  state.advance_to(time);
  return needs_deinterlacing(*state.current.picture) ? state.field_at(time) : state.current_picture();
}

Image VideoReader::image_at(Time time, ImageSize size) { return state_->converter.to_image(frame_at(time), size); }

const std::vector<TimeSpan>& VideoReader::damage() const { return state_->damage; }

std::vector<TimeSpan> VideoReader::finish() {
  state_->advance_to(state_->own.end);
  return state_->damage;
}

}  // namespace sav
