#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "timeline/importers/file_finder.h"

namespace sav {

/// One picture line of a CMX3600 list, with what its comments say.
struct EdlEvent {
  int line = 0;
  FileReference file;
  std::string source_in, source_out;  ///< Labels, since their rate depends on the file.
  bool source_drop_frame = false;
  FrameSpan record;
  int64_t transition = 0;       ///< The length of a dissolve or wipe from the event before, in frames.
  std::optional<double> speed;  ///< In frames a second, from an M2 line.

  [[nodiscard]] bool is_black() const { return file.reel == "BL" || file.reel == "BLK" || file.reel == "BLACK"; }
};

struct Edl {
  int part_count = 1;  ///< Above 1 if the title says that this is the first of several parts.
  std::vector<EdlEvent> events;
};

/// Throws an Error that names the line.
Edl parse_edl(std::string_view text, FrameRate rate);

/// The frame that a label names. Many lists show drop-frame only in their FCM line, so `drop_frame` alone decides.
std::optional<int64_t> edl_frame(std::string label, FrameRate rate, bool drop_frame);

}  // namespace sav
