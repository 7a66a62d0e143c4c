#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/image.h"
#include "media/render/mp4_writer.h"
#include "media/sound/sound_mixer.h"

namespace sav {

/// A part of one file, placed in the finished video.
struct RenderPiece {
  MediaInfo media;
  Time source_begin{};  ///< Frame `finished.begin + i` shows what is on display at source_begin + rate.time_of(i *
                        ///< speed).
  FrameSpan finished;
  double speed = 1;
  Framing framing;
  Time shoot_begin{};  ///< For messages.
};

struct RenderPlan {
  FrameRate rate;
  ImageSize size;                    ///< An odd width or height is rounded up.
  std::vector<RenderPiece> picture;  ///< In order, tiling the video from frame 0.
  std::vector<SoundPiece> sound;     ///< In order of their starts. Gaps are silent.
  std::string start_timecode;        ///< "01:00:00:00", with ';' before the frames for drop-frame. May be empty.
  std::vector<Mp4Chapter> chapters;
  std::optional<double> loudness;  ///< In LUFS. If absent, the sound keeps its level.
};

/// The mixer's sound at kMp4SampleRate, through a limiter that keeps it within full scale. It must not outlive `mixer`.
SoundSource with_limiter(SoundMixer& mixer, int channels);

/// Encodes the plan to `out`, which may have any extension. After an exception, `out` is not a valid file.
void render_mp4(const RenderPlan& plan, const std::filesystem::path& out);

}  // namespace sav
