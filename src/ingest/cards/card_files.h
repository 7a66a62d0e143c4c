#pragma once

#include <filesystem>
#include <vector>

#include "sav/sources.h"

namespace sav {

/// The files at any depth of one device's folder, in the order of their names with numbers counted.
struct Card {
  std::vector<std::filesystem::path> videos, sounds;
  int others = 0;  ///< How many proxies, sidecars and stills were passed over.
};

Card read_card(const std::filesystem::path& folder);

/// Whether a camera writes such a file beside its footage, so that a shell's wildcard catches it.
bool is_sidecar(const std::filesystem::path& file);

/// Sources::audio, if there is any, and Sources::more_audio.
std::vector<std::filesystem::path> sound_sources(const Sources& sources);

/// Every file that `sources` may read footage from, and which no output may therefore replace.
std::vector<std::filesystem::path> footage_files(const Sources& sources);

}  // namespace sav
