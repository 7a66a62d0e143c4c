#pragma once

#include <map>
#include <optional>
#include <vector>

#include "analysis/frame_analyzer.h"
#include "analysis/text_analyzer.h"
#include "features/analyzed_shoot.h"
#include "ingest/footage.h"
#include "models/stored_model.h"

namespace sav {

/// Makes the features that a model looks at. Encoders that do not suit the model are refused.
class ShootAnalyzer {
 public:
  /// `model` must outlive this.
  ShootAnalyzer(AnalysisContext context, const StoredModel& model);

  /// Fetches and checks the text encoder now, rather than after the slow work on the pictures.
  void fetch_text_encoder();

  /// Gives each shoot its frame features and cues, and recognises the roles that were not given. All files go through
  /// one pass, which keeps every core busy.
  std::vector<AnalyzedShoot> analyze(const std::vector<Footage>& shoots);
  /// `narration` is on the shoot's clock, and may be empty.
  void add_narration(AnalyzedShoot& analyzed, const Narration& narration);

  /// Those that were used, by input.
  [[nodiscard]] const std::map<std::string, EncoderIdentity>& encoders() const { return encoders_; }

 private:
  void accept(const std::string& input, const EncoderIdentity& identity);

  AnalysisContext context_;
  const StoredModel& model_;
  FrameAnalyzer frames_;
  std::optional<TextAnalyzer> text_;
  std::map<std::string, EncoderIdentity> encoders_;
};

/// The footage of a stored shoot, with every role given.
Footage footage_of(const Shoot& shoot);

}  // namespace sav
