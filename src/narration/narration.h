#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sav/time.h"

namespace sav {

struct Word {
  TimeSpan span;
  std::string text;
  bool is_estimated = false;  ///< Only its caption was timed, so it may be said a second earlier or later.
  bool operator==(const Word&) const = default;
};

struct Utterance {
  TimeSpan span;
  std::string text;
  std::vector<Word> words;  ///< Empty without word times; otherwise every word of `text`, in order, within `span`.
  bool operator==(const Utterance&) const = default;
};

/// Sorted and not overlapping; no text or span is empty.
using Narration = std::vector<Utterance>;

/// Reads any format of docs/narration.md with the times that it states, and timecode to the second. For the times on
/// a shoot's clock, see placement.h. A well-formed file with no speech gives an empty Narration.
Narration read_narration(const std::filesystem::path& path);

/// Whether a file that was found beside a video is meant as its narration, and is not notes or a drone's telemetry.
bool holds_narration(const std::filesystem::path& path);

}  // namespace sav
