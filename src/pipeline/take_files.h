#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "pipeline/narrator.h"
#include "pipeline/scenes.h"

namespace sav {

/// A shoot that is kept as one folder.
struct TakeFiles {
  FoundShoot found;
  Narrator narrator;
};

/// Every video in the folder is a camera, and at most one file is narration. A name that begins with "ego" or "exo"
/// fixes a camera's role.
TakeFiles find_take(const std::filesystem::path& folder, const IngestCache& cache);

std::vector<Scene> analyze_takes(const std::vector<TakeFiles>& takes, SceneAnalyzer& analyzer, const Workbench& bench,
                                 bool with_words);

/// A shoot's identity, by content.
std::string key_of(const Shoot& shoot, const Workbench& bench);

}  // namespace sav
