#include "analysis/pixels.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/interrupt.h"
#include "media/probe/probe.h"

namespace sav {

ImageSize scaled_size(const VideoInfo& video, int short_side) {
  constexpr int kMaxAspect = 8;
  const double zoom = static_cast<double>(short_side) / std::min(video.width, video.height);
  const auto side = [&](int length) {
    return static_cast<int>(std::lround(std::min<double>(length * zoom, kMaxAspect * short_side)));
  };
  return {side(video.width), side(video.height)};
}

at::Tensor square_of(const Image& image, double place) {
  const auto [width, height] = image.size;
  const int side = std::min(width, height);
  return at::from_blob(const_cast<uint8_t*>(image.rgb.data()), {height, width, 3}, at::kByte)
      .narrow(width > height ? 1 : 0, static_cast<int64_t>(place * std::abs(width - height)), side)
      .clone(at::MemoryFormat::Contiguous);
}

at::Tensor read_frame_stack(VideoReader& reader, const VideoInfo& video, TimeSpan span, FrameStackShape shape,
                            double place) {
  std::vector<at::Tensor> frames(shape.frames);
  for (int i = 0; i < shape.frames; ++i) {
    const Time time = span.begin + span.length() * (2 * i + 1) / (2 * shape.frames);
    frames[i] = square_of(reader.image_at(time, scaled_size(video, shape.side)), place);
  }
  return at::stack(frames);
}

void read_frames(const Shoot& shoot, std::span<const CameraTime> frames, int short_side,
                 const std::function<void(const Image&)>& visit) {
  MediaInfo open;
  std::optional<VideoReader> reader;
  for (const CameraTime& frame : frames) {
    throw_if_interrupted();
    const std::vector<Clip>& clips = shoot.cameras[frame.camera].clips;
    const Clip& clip = *std::prev(std::ranges::upper_bound(clips.begin() + 1, clips.end(), frame.time, {},
                                                           [](const Clip& each) { return each.span().begin; }));
    if (clip.media.path != open.path) {
      open = clip.media.video ? clip.media : probe(clip.media.path);  // A corpus remembers only the path.
      if (!open.video) fail_in(open.path, "no longer has a picture; put the original back");
      reader.emplace(open);
    }
    visit(reader->image_at(clip.to_file(frame.time), scaled_size(*open.video, short_side)));
  }
}

}  // namespace sav
