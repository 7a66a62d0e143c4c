#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "sav/view.h"

namespace sav {

struct CameraSource {
  std::filesystem::path path;
  std::optional<View> view;  ///< Recognised from the pictures if absent.
};

/// How the files are placed on one clock.
enum class Sync {
  kAuto,      ///< Files of equal length are taken as already in sync; others are refused.
  kNone,      ///< All files start at the same instant.
  kTimecode,  ///< The cameras' timecodes were jammed.
};

/// The files of a shoot.
struct Sources {
  std::vector<CameraSource> cameras;
  std::filesystem::path audio;  ///< The soundtrack; empty for a camera's own, the main wide camera's by preference.
  Sync sync = Sync::kAuto;
};

}  // namespace sav
