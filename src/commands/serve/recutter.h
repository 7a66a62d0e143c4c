#pragma once

#include <optional>

#include "commands/select/edit_analysis.h"
#include "commands/select/shot_chooser.h"

namespace sav {

struct RecutSettings {
  double pace = 1;  ///< Above 1 gives more cuts.
  double close_up_bias = 0;
  std::optional<Time> long_pause;  ///< If set, outtakes go, and so do pauses of this length.
  std::optional<Time> length;
};

/// Makes an edit again with other settings, and keeps what the user decided. The footage is analysed once.
class Recutter {
 public:
  /// `options` gives the models, the rules and the framing.
  Recutter(const Edit& edit, const SelectOptions& options);

  /// `edit` has the shoot and the size of the first.
  [[nodiscard]] Edit recut(Edit edit, const RecutSettings& settings) const;

 private:
  SelectOptions options_;
  StoredModel model_;
  RunContext context_;
  ShotChooser chooser_;
  EditAnalysis analyzed_;
  Framer framer_;
};

}  // namespace sav
