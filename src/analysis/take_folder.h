#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "analysis/shoot_analyzer.h"
#include "datasets/manifest.h"

namespace sav {

/// What a take is analysed from.
struct TakeSource {
  Footage footage;
  /// On the shoot's clock. Empty for a take without narration.
  std::function<Narration(const Shoot&)> narrate;
};

/// Every video in the folder is a camera, and at most one file is narration. A name that begins with "ego" or "exo"
/// fixes a camera's role.
TakeSource find_take(const std::filesystem::path& folder, const Cache& cache);

/// With the head camera and the wide ones in `wide_cameras`, whose names are case-folded. `manifest` must
/// outlive the result.
TakeSource find_take(const Manifest& manifest, const DatasetEntry& entry, const std::set<std::string>& wide_cameras,
                     const Cache& cache);

std::vector<AnalyzedShoot> analyze_takes(const std::vector<TakeSource>& takes, ShootAnalyzer& analyzer,
                                         bool with_narration);

/// A shoot's identity, by content.
std::string key_of(const Shoot& shoot, const Cache& cache);

}  // namespace sav
