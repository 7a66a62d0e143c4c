#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "media/decode/frame_sampler.h"
#include "media/shots/cut_finder.h"

namespace sav {

class BlendFinder;
class ContentChange;

/// The samples that show a frame of `span`. A span can fall between two samples.
FrameSpan samples_within(TimeSpan span, FrameRate rate);

struct DetectedShots {
  std::vector<TimeSpan> spans;          ///< In order and without gaps, they cover the whole video.
  std::vector<std::string> thumbnails;  ///< A JPEG for each shot; empty if no sample shows it.
  std::vector<float> flatness;          ///< Of each sample.
};

/// Finds a video's shots from the frames that a FrameSampler decodes, so that the video is read only once.
class ShotDetector {
 public:
  /// `rate` is that of sampling.
  ShotDetector(const CutOptions& options, FrameRate rate);
  ~ShotDetector();

  /// Takes every frame, as the sampler's FrameWatcher.
  void add_frame(const AVFrame& frame, Time time);
  /// Takes every sample, as soon as the sampler gives it.
  void add_sample(const SampledFrame& sample);

  /// A span of `damage` becomes a shot that is wholly flat, like a title card, so that nothing is learned from it.
  [[nodiscard]] DetectedShots finish(Time duration, const std::vector<TimeSpan>& damage = {}) const;

 private:
  [[nodiscard]] std::string thumbnail_of(TimeSpan shot) const;

  CutOptions options_;
  FrameRate rate_;
  std::unique_ptr<ContentChange> change_;
  CutFinder finder_;
  std::unique_ptr<BlendFinder> blends_;   ///< Null unless the method looks for them.
  uint64_t samples_since_candidate_ = 0;  ///< Since the last frame that could prove to be a cut.
  std::map<int64_t, std::string> thumbnails_;
  std::vector<float> flatness_;
};

}  // namespace sav
