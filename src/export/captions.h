// Captions and the list of chapters, on the finished video's clock.
#pragma once

#include <string>
#include <vector>

#include "sav/edit.h"

namespace sav {

struct Subtitle {
  TimeSpan span;
  std::vector<std::string> lines;  ///< One or two.
};

/// The words that the edit keeps, in its order. A caption lasts from its first word to its last.
std::vector<Subtitle> captions_of(const Edit& edit);

std::string to_srt_captions(const std::vector<Subtitle>& captions);
std::string to_vtt_captions(const std::vector<Subtitle>& captions);

/// "0:00 Title" on each line, for a video's description. Warns if YouTube would not take the list.
std::string to_chapter_list(const Edit& edit);

}  // namespace sav
