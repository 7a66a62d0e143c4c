#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "sav/dataset.h"
#include "sav/select.h"
#include "sav/time.h"

namespace sav {

/// One of `count` parts of the inputs, which any number of machines may label into one corpus at once.
struct Shard {
  int index = 0;  ///< From 0.
  int count = 1;
};

struct PseudolabelOptions {
  std::vector<std::filesystem::path> inputs;  ///< Videos, and folders that hold them at any depth.
  std::optional<DatasetSource> dataset;       ///< HowTo100M, in place of `inputs`.
  std::filesystem::path corpus;               ///< A folder to begin or add to. It takes the place of `run.cache`.
  std::filesystem::path classifier;           ///< A model folder; empty for the shipped one.
  std::filesystem::path csv;                  ///< Gets a row for each shot of `inputs`. May be empty.
  std::filesystem::path sheet;                ///< The whole corpus's contact sheet; empty for shots.html in it.
  Shard shard;                                ///< One of several writes a sheet only if `sheet` names one.
  RunOptions run;
  NarrationOptions narration;  ///< How a video without a narration file is transcribed. It takes no file or clock.
};

/// Sums over labelled videos.
struct ShotTotals {
  int64_t videos = 0, narrated_videos = 0, shots = 0, cards = 0;
  Time duration{};
  Time ego{}, exo{};  ///< Without the cards.

  [[nodiscard]] double cuts_per_minute() const {
    return videos > 0 ? 60.0 * (shots - videos) / to_seconds(duration) : 0;
  }
  /// From 0 to 1.
  [[nodiscard]] double ego_share() const { return ego > Time{} ? to_seconds(ego) / to_seconds(ego + exo) : 0; }
};

struct PseudolabelResult {
  ShotTotals totals;                  ///< Of the inputs that are in the corpus now.
  int64_t added = 0;                  ///< How many of them this run decoded.
  std::vector<std::string> failures;  ///< Each names a video that was left out, the cause and the remedy.
  std::filesystem::path sheet;        ///< Empty if none was written.
};

/// Cuts edited videos into shots, labels each ego or exo, and keeps labels and features in a corpus. Videos that are
/// there already are not decoded again. A bad video is an Error only if no input is left.
PseudolabelResult pseudolabel(const PseudolabelOptions& options);

}  // namespace sav
