#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sav/shoot.h"

namespace sav {

// `damage` is on the file's clock, and in order.

/// The clip as its parts before, between and after the damage. A part of a few frames is left out.
std::vector<Clip> undamaged_parts(const Clip& clip, const std::vector<TimeSpan>& damage);

/// A sentence for a summary, without its full stop. `damage` is not empty.
std::string describe_damage(const std::filesystem::path& file, const std::vector<TimeSpan>& damage);

}  // namespace sav
