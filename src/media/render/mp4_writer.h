#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/image.h"
#include "media/picture/framing.h"
#include "sav/time.h"

struct AVFrame;

namespace sav {

inline constexpr int kMp4SampleRate = 48'000;

enum class Mp4Use {
  kDelivery,      ///< Picture and sound, to be watched.
  kProxyPicture,  ///< A picture alone: coarse, and quick to make and to scrub.
  kProxySound,    ///< Sound alone.
};

struct Mp4Chapter {
  FrameSpan frames;
  std::string title;
};

struct Mp4Format {
  FrameRate rate;
  ImageSize size;              ///< An odd width or height is rounded up, as H.264 in 4:2:0 demands.
  int channels = 2;            ///< One or two.
  std::string start_timecode;  ///< "01:00:00:00", with ';' before the frames for drop-frame. May be empty.
  Mp4Use use = Mp4Use::kDelivery;
  bool is_own_render = false;  ///< Tags the file, so that a later run does not take it for a camera's.
  std::vector<Mp4Chapter> chapters;
};

/// How many samples per channel go with the first `frames` frames.
int64_t samples_in(int64_t frames, FrameRate rate);

/// Writes H.264 in limited-range BT.709 at a constant rate, and AAC, with the index at the front.
/// Write each frame's sound right after the frame, so that the muxer has to buffer neither.
class Mp4Writer {
 public:
  /// `path` may have any extension. The file is not valid until finish().
  Mp4Writer(const std::filesystem::path& path, const Mp4Format& format);
  ~Mp4Writer();

  /// Adds a frame: the picture, upright and as large as fits, between black bars.
  void write_frame(const Image& image);
  void write_frame(const AVFrame& frame, const Framing& framing = {});
  /// Adds `samples` [time, channel], from -1 to 1, at kMp4SampleRate.
  void write_sound(std::span<const float> samples);

  /// Adds silence up to the end of the picture, and completes the file.
  void finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace sav
