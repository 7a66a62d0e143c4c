#pragma once

#include <string>
#include <vector>

#include "core/output_set.h"
#include "export/relink.h"
#include "sav/edit.h"
#include "sav/export.h"

namespace sav {

/// The files that an edit is to be written to, each in the format of its extension.
class EditOutputs {
 public:
  /// Refuses now what would otherwise fail after the slow work: an unknown format, one that the chosen editor cannot
  /// read, and whatever OutputSet refuses. A folder in `inputs` is a card, all of whose camera files count as inputs.
  EditOutputs(const Outputs& outputs, std::vector<fs::path> inputs, bool force);

  /// Adds NAME.narration.srt beside the first output. One that is there already may have been corrected by hand, so it
  /// is kept even with `force`.
  void add_transcript(const std::string& srt);

  /// Writes all of the files or none, and returns their paths.
  [[nodiscard]] std::vector<fs::path> write(const Edit& edit, const Outputs& outputs);

 private:
  OutputSet files_;
  std::vector<fs::path> paths_;
};

bool lists_chapters(const Outputs& outputs);

MediaUse media_use(const Outputs& outputs);

}  // namespace sav
