#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "sav/export.h"
#include "sav/shoot.h"

namespace sav {

enum class MediaUse : uint8_t {
  kName,    ///< In timelines alone, which may be for another machine.
  kRender,  ///< It is decoded for an export.
  kLearn,   ///< It is decoded by a command that has no path maps.
};

/// Checks that each file of a stored edit's shoot is the footage that the edit describes, and follows those that have
/// moved: through `maps`, or to a place beside or below `edit_file`. Throws an Error for one that cannot be found.
/// `maps` go on giving the same names. Returns what was found elsewhere or taken on trust, a sentence each.
std::vector<std::string> relink(Shoot& shoot, const std::filesystem::path& edit_file, std::vector<PathMap>& maps,
                                MediaUse use);

}  // namespace sav
