#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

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

enum class FieldOrder { kProgressive, kTopFirst, kBottomFirst };

struct VideoInfo {
  int width = 0, height = 0;   ///< As displayed: upright, with square pixels.
  FrameRate rate;              ///< For a variable rate, the standard rate nearest to what the camera aimed for.
  bool variable_rate = false;  ///< Frames are not evenly spaced at `rate`.
  bool hdr = false;            ///< PQ or HLG.
  std::optional<StartTimecode> timecode;
  int rotation = 0;  ///< The clockwise turn that makes the stored picture upright: 0, 90, 180 or 270 degrees.
  FieldOrder field_order = FieldOrder::kProgressive;
  double pixel_aspect = 1;  ///< A stored pixel's width over its height.
  bool operator==(const VideoInfo&) const = default;
};

struct AudioInfo {
  int sample_rate = 0;
  int channels = 0;
  std::optional<int64_t> start_sample;  ///< A broadcast WAV's time reference: samples since midnight.
  std::optional<int> stream_index;      ///< The container's number for it, if the file has several sound streams.
  bool operator==(const AudioInfo&) const = default;
};

/// A stream of a file's sound, or one channel of it.
struct SoundTrack {
  int stream = 0;              ///< As for MediaInfo::sound_stream().
  std::optional<int> channel;  ///< From 0; if absent, all are heard.
  auto operator<=>(const SoundTrack&) const = default;
};

/// What a media file holds. Its clock starts at the first displayed frame, or at the first sample if it has no picture.
struct MediaInfo {
  std::filesystem::path path;  ///< Absolute.
  Time duration{};             ///< Of the picture if there is one, else of the sound.
  std::optional<VideoInfo> video;
  std::optional<AudioInfo> audio;     ///< The default sound stream.
  std::vector<AudioInfo> more_audio;  ///< The other sound streams, in the file's order.
  /// When the sound begins and ends, if that is not with the picture. It may begin before zero.
  std::optional<TimeSpan> sound_span;
  /// For a transport stream that was split by size: the file whose bytes follow on. The frames up to that file's first
  /// key frame can be decoded only from both together.
  std::filesystem::path continued_in;
  std::string fingerprint;  ///< Tells this footage from other footage of the same name. May be empty.

  [[nodiscard]] int sound_streams() const { return audio ? 1 + static_cast<int>(more_audio.size()) : 0; }
  /// Stream 0 is `audio`, and the rest are `more_audio`.
  [[nodiscard]] const AudioInfo& sound_stream(int stream) const {
    return stream == 0 ? audio.value() : more_audio.at(stream - 1);
  }
  bool operator==(const MediaInfo&) const = default;
};

}  // namespace sav
