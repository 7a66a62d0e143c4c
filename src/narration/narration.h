#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sav/time.h"

namespace sav {

struct Word {
  TimeSpan span;
  std::string text;
  bool operator==(const Word&) const = default;
};

struct Cue {
  TimeSpan span;
  std::string text;
  std::vector<Word> words;  ///< Empty without word times; otherwise every word of `text`, in order, within `span`.
  bool operator==(const Cue&) const = default;
};

/// Sorted and not overlapping; no text or span is empty.
using Narration = std::vector<Cue>;

/// Reads .srt, .vtt, .json, .csv or .tsv (see docs/narration.md), with one warning if cues had to be repaired.
/// A well-formed file with no speech gives an empty Narration.
Narration read_narration(const std::filesystem::path& path);

}  // namespace sav
