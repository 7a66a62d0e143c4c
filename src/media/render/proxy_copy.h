#pragma once

#include <filesystem>

#include "media/render/render.h"

namespace sav {

/// Makes the plan's picture by joining its files' packets, without decoding them. That needs small, whole and upright
/// files of H.264 with the same parameters, which a browser can play. Otherwise it gives false, and writes nothing.
bool copy_picture(const RenderPlan& plan, const std::filesystem::path& out);

}  // namespace sav
