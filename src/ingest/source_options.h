#pragma once

// The values of the footage options, as people type them. Each function throws an Error that names its option.

#include <string_view>

#include "sav/sources.h"

namespace sav {

Sync parse_sync(std::string_view text);

/// Reads a number from 1, or "all", as a Sources::audio_channel.
int parse_channel(std::string_view text);

/// Reads "side=12.5" or "C0002.MP4=-1:15,5".
NamedTime parse_named_time(std::string_view option, std::string_view text);

}  // namespace sav
