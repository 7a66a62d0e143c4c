#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "datasets/manifest.h"
#include "pipeline/scenes.h"

namespace sav {

/// A shoot that is kept as one folder.
struct TakeFiles {
  FoundShoot found;
  /// On the shoot's clock. Empty for a take without narration.
  std::function<Narration(const Shoot&)> narrate;
};

/// Every video in the folder is a camera, and at most one file is narration. A name that begins with "ego" or "exo"
/// fixes a camera's role.
TakeFiles find_take(const std::filesystem::path& folder, const IngestCache& cache);

/// With the head camera and the wide ones in `wide_cameras`, which are in lower case. `manifest` must
/// outlive the result.
TakeFiles find_take(const Manifest& manifest, const DatasetEntry& entry, const std::set<std::string>& wide_cameras,
                    const IngestCache& cache);

std::vector<Scene> analyze_takes(const std::vector<TakeFiles>& takes, SceneAnalyzer& analyzer, bool with_words);

/// A shoot's identity, by content.
std::string key_of(const Shoot& shoot, const Workbench& bench);

}  // namespace sav
