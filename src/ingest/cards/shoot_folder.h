#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "sav/sources.h"

namespace sav {

/// The two ways to read a folder that may hold several cameras. In both, its sound files and recorders are devices.
struct ShootFolder {
  std::filesystem::path path;
  Sources as_shoot, as_one_camera;
  bool is_numbered_alike = false;                      ///< Of its videos, as one camera's recordings are.
  bool may_be_shoot = true, may_be_one_camera = true;  ///< By the names that the other options use.
};

/// For Sources::find_devices. Gives nothing for a camera's card, or a folder with one thing in it.
std::optional<ShootFolder> find_shoot_folder(const Sources& sources);

/// A file's name without its counters, which one camera's recordings share.
std::string without_counters(const std::filesystem::path& file);

}  // namespace sav
