#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace sav {

/// The editing programs, which read the same formats in different ways.
enum class Editor { kPremiere, kResolve, kFinalCut, kKdenlive, kShotcut };

/// Where a folder of media is on the machine that will open the timeline.
struct PathMap {
  std::filesystem::path from;
  std::string to;  ///< As that machine writes it: "/Volumes/Shoot" or "D:\Shoot 1".
};

/// How a timeline is written for an editing program.
struct Dialect {
  std::optional<Editor> editor;  ///< If absent, the program that each format is usually meant for.
  std::vector<PathMap> path_maps;
  double mark_below = 0.6;  ///< A shot with less confidence gets a marker.
  bool flat = false;        ///< The cut alone on one track, without the other angles.
  bool wide_edl = false;    ///< One EDL with six-digit event numbers where 999 are too few, instead of several parts.
};

struct Outputs {
  std::vector<std::filesystem::path> files;  ///< The extension picks the format; see docs/formats.md.
  Dialect dialect;
  std::optional<double> loudness = -14;  ///< Of a render, in LUFS. If absent, the level stays as recorded.
};

}  // namespace sav
