#pragma once

#include <filesystem>
#include <vector>

#include "sav/shoot.h"
#include "timeline/showing.h"

namespace sav {

/// What an EDL, OTIO or FCP7 XML timeline from an editing program shows of `shoot`, in the order in which it plays.
/// Other footage and retimed clips are left out; under a title or a graphic, the camera counts. Pieces of one camera
/// that play on without a jump are one showing. An EDL does not state its rate, so it is read at `edl_rate`.
/// Throws an Error if nothing of the shoot is shown, or if a clip could be either of two files.
std::vector<Showing> read_showings(const std::filesystem::path& timeline, const Shoot& shoot, FrameRate edl_rate);

}  // namespace sav
