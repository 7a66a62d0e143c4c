#pragma once

#include <filesystem>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "timeline/import/edl_events.h"
#include "timeline/import/picture.h"

namespace sav {

// Their errors do not name the file.

Picture edl_picture(const std::vector<EdlEvent>& events, FrameRate rate, FileFinder& finder);
Picture otio_picture(const nlohmann::json& root, FileFinder& finder);
Picture xmeml_picture(const std::string& xml, FileFinder& finder);

}  // namespace sav
