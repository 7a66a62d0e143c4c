#pragma once

#include <map>
#include <string>
#include <vector>

#include "ingest/recording.h"
#include "sav/sources.h"

namespace sav {

/// Typed offsets and nudges, by the recording that they move. They point into the devices.
struct Adjustments {
  std::map<const Recording*, Time> starts;
  std::map<const Recording*, Time> nudges;
};

/// An offset for a device places its first recording, and a nudge moves them all. Throws an Error for a name that
/// fits nothing or several files, and for two offsets for one recording.
Adjustments resolve_adjustments(const std::vector<Device>& devices, const Sources& sources);

/// `word` in quotes, if a shell needs them.
std::string for_shell(const std::string& word);

/// "--offset 'side cam'=12.5", ready for a shell.
std::string offset_option(const Recording& recording, const std::string& value);

/// "--skip C0002.MP4", for each of the recording's files.
std::string skip_option(const Recording& recording);

}  // namespace sav
