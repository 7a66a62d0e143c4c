#pragma once

#include "features/analyzed_shoot.h"
#include "sav/select.h"
#include "story/trimming.h"

namespace sav {

/// Settles the edit's rate, size and timecode, and moves the shoot onto its frames. The edit has no shots yet.
Edit begin_edit(AnalyzedShoot& analyzed, const SelectOptions& options);

/// The footage that is to be edited, less the ranges that the options leave out.
Trimming begin_trimming(const Edit& edit, const SelectOptions& options);

/// Refuses the timecode, range and rules that are wrong whichever roles the cameras turn out to have.
void check_edit_options(const Shoot& shoot, bool roles_are_known, const SelectOptions& options);

}  // namespace sav
