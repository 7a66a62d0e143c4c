#pragma once

#include <vector>

#include <nlohmann/json_fwd.hpp>
#include <pugixml.hpp>

#include "timeline/importers/edl_events.h"
#include "timeline/importers/flat_timeline.h"

namespace sav {

// Each reader gives what its timeline shows. Their errors do not name the file; the caller adds it.

FlatTimeline flatten_edl(const std::vector<EdlEvent>& events, FrameRate rate, FileFinder& finder);
FlatTimeline flatten_otio(const nlohmann::json& root, FileFinder& finder);
FlatTimeline flatten_xmeml(const pugi::xml_node& root, FileFinder& finder);
FlatTimeline flatten_fcpxml(const pugi::xml_node& root, FileFinder& finder);

}  // namespace sav
