#include "media/render.h"

#include <algorithm>
#include <functional>
#include <list>
#include <span>
#include <stdexcept>
#include <thread>

#include "core/progress.h"
#include "media/audio_reader.h"
#include "media/mp4_writer.h"
#include "media/video_reader.h"

namespace sav {
namespace {

/// Each open decoder holds its reference frames and a frame for each of its threads.
constexpr size_t kMaxOpenFiles = 6;
constexpr unsigned kMaxDecoderThreads = 4;
constexpr int64_t kFadeSamples = kMp4SampleRate / 200;

/// The readers of the files used last, so that a cut back to a camera goes on from where it was left.
template <class Reader>
class OpenReaders {
 public:
  explicit OpenReaders(std::function<Reader(const MediaInfo&)> open) : open_(std::move(open)) {}

  /// Valid until the next call.
  Reader& of(const MediaInfo& media) {
    const auto found = std::ranges::find(entries_, media.path, &Entry::path);
    if (found != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, found);
    } else {
      if (entries_.size() == kMaxOpenFiles) entries_.pop_back();
      entries_.push_front({media.path, open_(media)});
    }
    return entries_.front().reader;
  }

 private:
  struct Entry {
    std::filesystem::path path;
    Reader reader;
  };
  std::function<Reader(const MediaInfo&)> open_;
  std::list<Entry> entries_;  ///< The latest first.
};

/// The sound of the finished video, a frame's worth at a time and in order.
class Soundtrack {
 public:
  Soundtrack(const RenderPlan& plan, int channels)
      : rate_(plan.rate),
        channels_(channels),
        pieces_(plan.sound),
        readers_([channels, heard = plan.sound_channel](const MediaInfo& media) {
          return AudioReader(media, {kMp4SampleRate, channels}, heard);
        }) {}

  std::span<const float> during(int64_t frame) {
    samples_.assign((samples_in(frame + 1, rate_) - samples_in(frame, rate_)) * channels_, 0.0F);
    while (!pieces_.empty() && pieces_.front().finished.end <= frame) pieces_ = pieces_.subspan(1);
    if (pieces_.empty() || !pieces_.front().finished.contains(frame) || !pieces_.front().media.audio) return samples_;
    const RenderPiece& piece = pieces_.front();
    AudioReader& reader = readers_.of(piece.media);
    if (frame == piece.finished.begin) reader.seek(piece.source_begin);
    reader.read(samples_);
    if (piece.fades_in && frame == piece.finished.begin) fade_from(samples_.begin());
    if (piece.fades_out && frame + 1 == piece.finished.end) fade_from(samples_.rbegin());
    return samples_;
  }

 private:
  template <class Iterator>
  void fade_from(const Iterator& silent_end) {
    const int64_t length = std::min<int64_t>(kFadeSamples * channels_, std::ssize(samples_));
    for (int64_t i = 0; i < length; ++i) silent_end[i] *= static_cast<float>(i) / static_cast<float>(length);
  }

  FrameRate rate_;
  int channels_;
  std::span<const RenderPiece> pieces_;  ///< Those not yet over.
  OpenReaders<AudioReader> readers_;
  std::vector<float> samples_;
};

void require_order(const RenderPlan& plan) {
  int64_t end = 0;
  for (const RenderPiece& piece : plan.picture) {
    if (piece.finished.begin != end || piece.finished.end < end) throw std::invalid_argument("picture must tile");
    end = piece.finished.end;
  }
  if (end == 0) throw std::invalid_argument("a video needs a frame");
  end = 0;
  for (const RenderPiece& piece : plan.sound) {
    if (piece.finished.begin < end) throw std::invalid_argument("sound must be in order, without overlaps");
    end = piece.finished.end;
  }
}

/// Mono only if there is sound and all of it is mono.
int channels_for(const std::vector<RenderPiece>& sound) {
  int most = 0;
  for (const RenderPiece& piece : sound) most = std::max(most, piece.media.audio ? piece.media.audio->channels : 0);
  return most == 1 ? 1 : 2;
}

}  // namespace

void render_mp4(const RenderPlan& plan, const std::filesystem::path& out) {
  require_order(plan);
  const int channels = plan.sound_channel ? 1 : channels_for(plan.sound);
  const auto threads = static_cast<int>(std::min(std::thread::hardware_concurrency(), kMaxDecoderThreads));
  OpenReaders<VideoReader> cameras(
      [threads](const MediaInfo& media) { return VideoReader(media, {.threads = threads}); });
  Soundtrack soundtrack(plan, channels);
  Mp4Writer writer(out,
                   {plan.rate, plan.size, channels, plan.start_timecode, Mp4Use::kDelivery, /*is_own_render=*/true});
  Progress progress("Rendering", plan.picture.back().finished.end);
  for (const RenderPiece& piece : plan.picture) {
    VideoReader& camera = cameras.of(piece.media);
    for (int64_t i = 0; i < piece.finished.length(); ++i) {
      writer.write_frame(camera.frame_at(piece.source_begin + plan.rate.time_of(i)));
      writer.write_sound(soundtrack.during(piece.finished.begin + i));
      progress.advance();
    }
  }
  writer.finish();
}

}  // namespace sav
