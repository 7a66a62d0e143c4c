#pragma once

#include <filesystem>
#include <vector>

#include "sav/error.h"
#include "sav/shoot.h"
#include "timeline/showing.h"

namespace sav {

/// A timeline shows one of several cameras and no other, as an export of one track of a stacked timeline does.
class OneTrackError : public Error {
 public:
  using Error::Error;
};

/// What an EDL, OTIO, FCP7 XML or FCPXML timeline from an editing program shows of `shoot`, in the order in which it
/// plays. Other footage is left out, and so are retimed clips unless FCPXML plays them forwards; under a title or a
/// graphic, the camera counts. Pieces of one camera that play on without a jump are one showing. An EDL does not state
/// its rate, so it is read at `edl_rate`.
/// Throws an Error if nothing of the shoot is shown, or if a clip could be either of two files, and a OneTrackError.
std::vector<Showing> read_showings(const std::filesystem::path& timeline, const Shoot& shoot, FrameRate edl_rate);

}  // namespace sav
