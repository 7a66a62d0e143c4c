#pragma once

#include "features/analyzed_shoot.h"
#include "sav/select.h"

namespace sav {

/// Settles the edit's rate, size and timecode, and moves the shoot onto its frames. The edit has no shots yet.
Edit begin_edit(AnalyzedShoot& analyzed, const SelectOptions& options);

/// The frames of the shoot that are to be edited.
FrameSpan range_of(const Shoot& shoot, FrameRate rate, const SelectOptions& options);

/// Refuses the timecode, range and rules that are wrong whichever roles the cameras turn out to have.
void check_edit_options(const Shoot& shoot, bool roles_are_known, const SelectOptions& options);

}  // namespace sav
