#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "sav/media_info.h"

namespace sav {

/// Describes a video, a sound file or a still, which counts as a video of one frame. A file that is cut short lasts as
/// long as it is whole. Throws an Error for a file that is missing, empty, not media, or without its index.
MediaInfo probe(const std::filesystem::path& path);

/// A file's MediaInfo, with further facts that are not saved in an edit file.
struct ProbedFile {
  MediaInfo media;
  /// The MPEG-TS clock at the file's time zero. It starts again from zero every 26.5 hours.
  std::optional<Time> transport_time;
  std::optional<Time> created;  ///< Since 1970, by the device's clock.
  bool is_own_render = false;
  /// A phrase such as "is cut short after 0:16.0", or empty. It does not hold for a file that another one continues.
  std::string damage;
  /// The short last file of a split transport stream, whose picture can be decoded only as MediaInfo::continued_in of
  /// the file before. `media` then has no video, and with `transport_time` it says when that picture ends.
  bool lacks_key_frame = false;
};

/// As probe(), but it accepts a file that lacks a key frame.
ProbedFile probe_file(const std::filesystem::path& path);

}  // namespace sav
