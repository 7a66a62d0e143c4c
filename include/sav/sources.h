#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sav/time.h"
#include "sav/view.h"

namespace sav {

struct CameraSource {
  std::filesystem::path path;  ///< A file, or a folder of one camera's files.
  std::optional<View> view;    ///< Recognised from the pictures if absent.
};

/// How the files are placed on one clock.
enum class Sync {
  kAuto,      ///< By sound, timecode and the files' order. Equally long files are in sync if nothing says otherwise.
  kNone,      ///< All devices start at the same instant.
  kAudio,     ///< By sound alone.
  kTimecode,  ///< The devices' timecodes were jammed.
};

/// A time for a camera, the recorder, or one of their files.
struct NamedTime {
  std::string name;
  Time time{};
};

/// A camera that shows the person on one microphone.
struct Speaker {
  std::string camera;
  /// A file or a recorder's folder, which joins Sources::more_audio if it is not in the shoot yet; or a camera's name.
  std::string sound;
  std::optional<int> channel;  ///< From 0, counted as Sources::audio_channel is. If absent, the clearest.
};

/// As Sources::audio_channel, mixes the channels.
inline constexpr int kAllChannels = -1;

/// The files of a shoot.
struct Sources {
  std::vector<CameraSource> cameras;
  /// A microphone or recorder, as a file or a folder. It is heard wherever it has sound; elsewhere, or if this is
  /// empty, the device with the best sound is.
  std::filesystem::path audio;
  Sync sync = Sync::kAuto;
  /// The channel of `audio` that is heard, from 0. If absent, each channel with a voice of its own is.
  std::optional<int> audio_channel;
  /// Each starts this long after the reference does: the first wide camera that has no offset, or else the first
  /// camera that has none, or else the recorder.
  std::vector<NamedTime> offsets;
  std::vector<NamedTime> nudges;                  ///< Each is moved this much later than it was placed.
  std::vector<std::string> skip;                  ///< Files to leave out, by name or path.
  std::vector<std::filesystem::path> more_audio;  ///< Further microphones or recorders, each like `audio`.
  std::string presenter;          ///< The camera that the presenter talks to. If empty, it is whichever is faced.
  std::vector<Speaker> speakers;  ///< The edit follows whichever of them talks.
  /// Whether a folder without a role may be a whole shoot, whose devices are then found. Any other of `cameras` must
  /// lie inside it.
  bool find_devices = false;
};

}  // namespace sav
