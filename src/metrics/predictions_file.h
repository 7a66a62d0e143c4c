#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "metrics/switch_metrics.h"

namespace sav {

/// A table with the columns view, previous_view and p_ego. Rows with the same text under the optional `video` form a
/// group; groups are numbered from 0 as they first appear.
std::vector<SwitchPrediction> read_predictions(const std::filesystem::path& path);

/// The same table, with the group's number as the video. Every p_ego reads back exactly.
std::string to_predictions_csv(std::span<const SwitchPrediction> predictions);

}  // namespace sav
