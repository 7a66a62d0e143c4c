#pragma once

#include "datasets/manifest.h"
#include "pipeline/config.h"

namespace sav {

/// The config's "dataset" group.
inline ManifestOptions manifest_options(const Config& config) {
  return {.per_category = config.whole("dataset.per_category", 1, 100'000'000),
          .test_share = config.number("dataset.test_share", 0, 1),
          .narrated_only = config.flag("dataset.narrated_only"),
          .narrate_by_descriptions = config.choice("dataset.narration", {"spoken", "descriptions"}) == "descriptions"};
}

/// Throws an Error if nothing is selected, and warns of what is missing.
Manifest require_manifest(const DatasetSource& source, const Config& config);

}  // namespace sav
