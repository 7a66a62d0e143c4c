#pragma once

// Joins the files into which a device split one recording, where their names or headers show it.

#include <optional>
#include <string>
#include <vector>

#include "ingest/recording.h"
#include "media/probe/probe.h"

namespace sav {

struct GoProName {
  int recording = 0;
  int chapter = 1;  ///< From 1.
};

/// Reads GX020042 and GH020042, and the older GOPR0042 and GP010042.
std::optional<GoProName> parse_gopro_name(const std::filesystem::path& file);

/// Joins one device's files, which come in the order of their names: GoPro chapters by name, a transport stream's parts
/// by its clock, and a recorder's split files by their time references. The files that a recorder writes for each of
/// its inputs become one recording. Adds a note for each hole, and for each file that is damaged.
std::vector<Recording> join_chapters(std::vector<ProbedFile> files, std::vector<std::string>& notes);

/// Whether two sound files are inputs of one recorder's take.
bool are_simultaneous(const MediaInfo& a, const MediaInfo& b);

}  // namespace sav
