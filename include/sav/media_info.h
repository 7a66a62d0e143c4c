#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "sav/time.h"

namespace sav {

/// Where a file keeps its start timecode. Editing programs differ in which of these they read.
enum class TimecodeSource {
  kTrack,     ///< A QuickTime `tmcd` track.
  kSonyData,  ///< An `rtmd` data stream.
  kTag,       ///< Container or stream metadata alone, as in MXF and Matroska.
};

struct StartTimecode {
  int64_t frame = 0;  ///< Frames since 00:00:00:00, at the video's own rate.
  bool drop_frame = false;
  TimecodeSource source = TimecodeSource::kTrack;
  bool operator==(const StartTimecode&) const = default;
};

struct VideoInfo {
  int width = 0, height = 0;   ///< As displayed: upright, with square pixels.
  FrameRate rate;              ///< For a variable rate, the standard rate nearest to what the camera aimed for.
  bool variable_rate = false;  ///< Frames are not evenly spaced at `rate`.
  bool hdr = false;            ///< PQ or HLG.
  std::optional<StartTimecode> timecode;
  int rotation = 0;  ///< The clockwise turn that makes the stored picture upright: 0, 90, 180 or 270 degrees.
  bool operator==(const VideoInfo&) const = default;
};

struct AudioInfo {
  int sample_rate = 0;
  int channels = 0;
  std::optional<int64_t> start_sample;  ///< A broadcast WAV's time reference: samples since midnight.
  bool operator==(const AudioInfo&) const = default;
};

/// What a media file holds. Its clock starts at the first displayed frame, or at the first sample if it has no picture.
struct MediaInfo {
  std::filesystem::path path;  ///< Absolute.
  Time duration{};             ///< Of the picture if there is one, else of the sound.
  std::optional<VideoInfo> video;
  std::optional<AudioInfo> audio;
  bool operator==(const MediaInfo&) const = default;
};

}  // namespace sav
