#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sav/sources.h"

namespace sav {

/// A device's files, before they are opened.
struct Listing {
  std::filesystem::path source;
  std::vector<std::filesystem::path> files;
  bool is_folder = false;
  int passed_over = 0;  ///< Other files in the folder.
  std::optional<View> role;
  bool is_camera = true;           ///< As far as names tell.
  bool is_given_as_audio = false;  ///< It was given as Sources::audio.
};

/// The devices in the order given, those of Sources::audio last, without the files that are to be skipped.
std::vector<Listing> list_devices(const Sources& sources);

/// Whether `name` is the file's path, its last parts, or its name without the extension.
bool names_file(std::string_view name, const std::filesystem::path& file);

/// The shortest end of the path of `file` that tells it from the other files in `listings`.
std::string shortest_name(const std::filesystem::path& file, const std::vector<Listing>& listings);

}  // namespace sav
