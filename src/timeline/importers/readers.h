#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

#include "timeline/importers/edl_events.h"
#include "timeline/importers/flat_timeline.h"

namespace sav {

// Each reader gives what its timeline shows. Their errors do not name the file; the caller adds it.

FlatTimeline flatten_edl(const std::vector<EdlEvent>& events, FrameRate rate, FileFinder& finder);
FlatTimeline flatten_otio(const nlohmann::json& root, FileFinder& finder);
FlatTimeline flatten_xmeml(const std::string& xml, FileFinder& finder);

}  // namespace sav
