#pragma once

#include <vector>

#include "analysis/shoot_analyzer.h"
#include "datasets/manifest.h"
#include "distributed/ranks.h"
#include "samples/labelled_shoot.h"
#include "sav/dataset.h"

namespace sav {

struct AnalyzedTake {
  std::string key;  ///< Its identity, by content.
  std::string name;
  std::string scenario;  ///< Known only in a data set.
  AnalyzedShoot analyzed;
  std::vector<BestView> labels;
};

struct AnalyzedTakes {
  std::vector<AnalyzedTake> takes;
  std::map<std::string, EncoderIdentity> encoders;

  [[nodiscard]] ShootSet shoots(const MomentOptions& options) const;
};

/// Reads the labels and analyses the takes that they name, which are folders or else a download of Ego-Exo4D. `model`
/// is as for ShootAnalyzer.
AnalyzedTakes read_takes(const LabelledTakes& source, const AnalysisContext& context, const ManifestOptions& dataset,
                         Ranks& ranks, const StoredModel& model, bool with_narration);

}  // namespace sav
