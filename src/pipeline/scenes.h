#pragma once

#include <map>
#include <string>
#include <vector>

#include "corpus/scene.h"
#include "ingest/cameras.h"
#include "narration/narration.h"
#include "pipeline/workbench.h"

namespace sav {

struct NarratedShoot {
  FoundShoot found;
  Narration narration;  ///< Timed like the soundtrack. Empty if there is none, or if it is not to be encoded.
};

struct AnalyzedScenes {
  std::vector<Scene> scenes;
  std::map<std::string, EncoderIdentity> encoders;  ///< Those that were used, by input.
};

/// Gives each shoot its features, its cameras' roles and its soundtrack. Encoders that do not suit `model` are refused
/// before any slow work; its view classifier recognises the roles.
AnalyzedScenes analyze_scenes(std::vector<NarratedShoot> shoots, const Workbench& bench, const StoredModel& model);

/// Moves a span of narration to the shoot's clock.
TimeSpan on_shoot_clock(TimeSpan spoken, const Shoot& shoot);

}  // namespace sav
