#pragma once

#include <functional>
#include <vector>

#include "analysis/shoot_analyzer.h"
#include "core/table.h"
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

/// Visits each row of a `table` that has the columns take, start_s and end_s, and refuses one that lacks a take or a
/// span.
void for_each_label(const Table& table, const std::filesystem::path& file,
                    const std::function<void(size_t row, const std::string& take, TimeSpan span)>& visit);

/// Reads the labels and analyses the takes that they name, which are folders or else a download of Ego-Exo4D. `model`
/// is as for ShootAnalyzer.
AnalyzedTakes read_takes(const LabelledTakes& source, const AnalysisContext& context, const ManifestOptions& dataset,
                         Ranks& ranks, const StoredModel& model, bool with_narration);

}  // namespace sav
