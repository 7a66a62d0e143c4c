#pragma once

#include <vector>

#include "corpus/recording.h"
#include "pipeline/scenes.h"
#include "sav/learn.h"

namespace sav {

struct Take {
  std::string key;  ///< Its identity, by content.
  Scene scene;
  std::vector<BestView> labels;
};

struct Takes {
  std::vector<Take> takes;
  std::map<std::string, EncoderIdentity> encoders;

  [[nodiscard]] Recordings recordings(HistoryRule rule, const MomentOptions& options) const;
};

/// Reads the labels and analyses the takes that they name. `model` is as for SceneAnalyzer.
Takes read_takes(const LabelledTakes& source, const Workbench& bench, const StoredModel& model, bool with_words);

}  // namespace sav
