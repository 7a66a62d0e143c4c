#pragma once

#include <filesystem>
#include <optional>

#include "sav/sources.h"

namespace sav {

/// A folder that may hold several devices.
struct ShootFolder {
  std::filesystem::path path;
  Sources opened;  ///< With each file and subfolder that holds footage in the folder's place.
  /// Its files are numbered alike, as one camera's recordings are.
  bool looks_like_one_camera = false;
};

/// For Sources::find_devices. Gives nothing for a camera's card, or a folder with one thing in it. It goes by names
/// alone.
std::optional<ShootFolder> find_shoot_folder(const Sources& sources);

}  // namespace sav
