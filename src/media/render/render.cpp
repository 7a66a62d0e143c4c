#include "media/render/render.h"

#include <algorithm>
#include <list>
#include <set>
#include <stdexcept>
#include <thread>

#include <spdlog/spdlog.h>

#include "core/bounded_queue.h"
#include "core/progress.h"
#include "core/workers.h"
#include "media/decode/video_reader.h"
#include "media/libav.h"
#include "media/render/mp4_writer.h"
#include "media/sound/loudness.h"

namespace sav {
namespace {

/// Each open decoder holds its reference frames and a frame for each of its threads.
constexpr size_t kMaxOpenFiles = 6;
constexpr unsigned kMaxDecoderThreads = 4;
constexpr size_t kFramesAhead = 8;

/// The readers of the files used last, so that a cut back to a camera goes on from where it was left.
class OpenReaders {
 public:
  /// Valid until the next call.
  VideoReader& of(const MediaInfo& media) {
    const auto found = std::ranges::find(entries_, media.path, &Entry::path);
    if (found != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, found);
    } else {
      if (entries_.size() == kMaxOpenFiles) entries_.pop_back();
      const auto threads = static_cast<int>(std::min(std::thread::hardware_concurrency(), kMaxDecoderThreads));
      entries_.push_front({media.path, VideoReader(media, {.threads = threads})});
    }
    return entries_.front().reader;
  }

 private:
  struct Entry {
    std::filesystem::path path;
    VideoReader reader;
  };
  std::list<Entry> entries_;  ///< The latest first.
};

/// Gives `frames` the source of each frame of the video, until it is closed.
void decode_picture(const RenderPlan& plan, BoundedQueue<FramePtr>& frames) {
  OpenReaders cameras;
  std::set<std::filesystem::path> damaged;
  for (const RenderPiece& piece : plan.picture) {
    VideoReader& camera = cameras.of(piece.media);
    for (int64_t i = 0; i < piece.finished.length(); ++i) {
      const Time time = piece.source_begin + plan.rate.time_of(static_cast<int64_t>(i * piece.speed + 1e-6));
      if (!frames.push(FramePtr(allocated(av_frame_clone(&camera.frame_at(time)))))) return;
      const bool is_held = !camera.damage().empty() && camera.damage().back().contains(time + kFrameTolerance);
      if (is_held && damaged.insert(piece.media.path).second) {
        spdlog::warn("{} is damaged at {}, so the picture stands still at {} of the shoot; show another camera there",
                     piece.media.path.string(), format_time(time),
                     format_time(piece.shoot_begin + time - piece.source_begin));
      }
    }
  }
}

void require_order(const RenderPlan& plan) {
  int64_t end = 0;
  for (const RenderPiece& piece : plan.picture) {
    if (piece.finished.begin != end || piece.finished.end < end) throw std::invalid_argument("picture must tile");
    end = piece.finished.end;
  }
  if (end == 0) throw std::invalid_argument("a video needs a frame");
}

SoundSource finished_sound(const RenderPlan& plan, SoundMixer& mixer, int channels) {
  const AudioInfo format{kMp4SampleRate, channels};
  const Time length = plan.rate.time_of(plan.picture.back().finished.end);
  const std::optional<std::string> filters =
      plan.loudness ? loudness_filters(plan.sound, format, length, *plan.loudness) : std::nullopt;
  if (!filters) return with_limiter(mixer, channels);
  return with_sound_filters([&mixer](std::span<float> samples) { mixer.read(samples); }, format, *filters);
}

}  // namespace

SoundSource with_limiter(SoundMixer& mixer, int channels) {
  return with_sound_filters([&mixer](std::span<float> samples) { mixer.read(samples); }, {kMp4SampleRate, channels},
                            "alimiter=limit=1:level=false:latency=true");
}

void render_mp4(const RenderPlan& plan, const std::filesystem::path& out) {
  require_order(plan);
  const int channels = channels_for(plan.sound);
  SoundMixer mixer(plan.sound, {kMp4SampleRate, channels});
  const SoundSource sound = finished_sound(plan, mixer, channels);
  std::vector<float> samples;
  Mp4Writer writer(out, {plan.rate, plan.size, channels, plan.start_timecode, Mp4Use::kDelivery, /*is_own_render=*/true,
                         plan.chapters});
  Progress progress("Rendering", plan.picture.back().finished.end, RunStep::kRender);
  // Decoding runs ahead, so that the encoder stays busy while a cut seeks.
  BoundedQueue<FramePtr> frames(kFramesAhead);
  const auto stop = [&] { frames.close(); };
  const auto encode = [&] {
    for (const RenderPiece& piece : plan.picture) {
      for (int64_t frame = piece.finished.begin; frame < piece.finished.end; ++frame) {
        const std::optional<FramePtr> source = frames.pop();
        if (!source) return;
        writer.write_frame(**source, piece.framing);
        samples.resize((samples_in(frame + 1, plan.rate) - samples_in(frame, plan.rate)) * channels);
        sound(samples);
        writer.write_sound(samples);
        progress.advance();
      }
    }
  };
  Workers decoding(1, [&] { decode_picture(plan, frames); }, stop), encoding(1, encode, stop);
  decoding.finish();
  encoding.finish();
  writer.finish();
}

}  // namespace sav
