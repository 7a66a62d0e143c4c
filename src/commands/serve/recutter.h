#pragma once

#include "commands/select/edit_analysis.h"
#include "commands/select/shot_chooser.h"

namespace sav {

/// Makes an edit again with new settings, and keeps what the user decided. The footage is analysed once.
class Recutter {
 public:
  Recutter(const Edit& edit, const RunOptions& run);

  /// Follows the settings of `edit`, which has the shoot, the size and the models of the first.
  [[nodiscard]] Edit recut(Edit edit) const;

 private:
  SelectOptions options_;
  StoredModel model_;
  RunContext context_;
  ShotChooser chooser_;
  EditAnalysis analyzed_;
  Framer framer_;
};

}  // namespace sav
