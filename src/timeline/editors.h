#pragma once

#include <optional>
#include <string_view>

#include "sav/export.h"
#include "sav/shoot.h"

namespace sav {

// What each editing program reads.

/// Reads "premiere", "Final Cut" and so on, or throws an Error that lists them.
Editor parse_editor(std::string_view name);

struct EditorInfo {
  std::string_view option, name;    ///< "finalcut" and "Final Cut".
  std::string_view best_extension;  ///< Of the timeline format that suits it best.
};

const EditorInfo& editor_info(Editor editor);

/// The time at which a program takes a file to begin: `count` frames or samples since midnight.
struct MediaStart {
  int64_t count = 0;
  FrameRate rate{1, 1};
  std::optional<StartTimecode> timecode;  ///< If that is where it comes from.

  /// As a label at another rate; nothing for a file that has no start of its own.
  [[nodiscard]] std::optional<StartTimecode> timecode_at(FrameRate other) const;
};

/// The file's timecode or broadcast-WAV start if `editor` sees it, else zero. With the wrong one, clips stay offline.
MediaStart media_start(const MediaInfo& media, Editor editor);

/// For a format, such as "an EDL", that cannot say which stream or channel is heard, or how loud.
void warn_of_lost_mix(const Shoot& shoot, std::string_view format);

/// Says how to convert the files whose container `editor` cannot open.
void warn_of_unopened_media(const Shoot& shoot, Editor editor);

}  // namespace sav
