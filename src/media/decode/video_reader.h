#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/image.h"
#include "sav/media_info.h"

struct AVFrame;

namespace sav {

/// A frame counts as on display this long before its timestamp, since some containers round to milliseconds.
inline constexpr Time kFrameTolerance = std::chrono::milliseconds(1);

/// A callback that receives each decoded frame and its display time.
using FrameWatcher = std::function<void(const AVFrame&, Time)>;

struct VideoReaderOptions {
  int threads = 0;  ///< For decoding; 0 is one per core.
  /// A promise to ask only for the frame times of this rate, in order. The reader then makes one pass with no seeks,
  /// and leaves undecoded what those times do not need.
  std::optional<FrameRate> sampled_at;
  bool jumps = false;  ///< With `sampled_at`: only some of those times are asked for, so the reader seeks after all.
  /// With `sampled_at`: sees every frame up to the time asked for, once and in order. None is left undecoded then.
  FrameWatcher watcher;
  std::optional<int> gpu;  ///< Decodes with its NVDEC if it can, which notices less damage than the CPU does.
};

/// Gives the frame on display at any time, exactly as one decode from the start would. Going forward is cheapest.
/// Before the first frame that is the first, after the last it is the last, and in damage it is the last whole one.
/// Each field of interlaced video is a frame of its own. A file that is continued in another reads on into that.
class VideoReader {
 public:
  explicit VideoReader(const MediaInfo& media, const VideoReaderOptions& options = {});
  ~VideoReader();
  VideoReader(VideoReader&&) noexcept;
  VideoReader& operator=(VideoReader&&) noexcept;

  /// The whole upright picture, stretched to `size`.
  Image image_at(Time time, ImageSize size);
  /// The frame as stored, for an Mp4Writer. Valid until the next call.
  const AVFrame& frame_at(Time time);

  /// The spans without whole frames that it has met so far.
  [[nodiscard]] const std::vector<TimeSpan>& damage() const;
  /// With `sampled_at`: reads on to the end, and gives the spans that have no whole frames, in order. Damage to a frame
  /// that was left undecoded is not among them.
  std::vector<TimeSpan> finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sav
