#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sav/shoot.h"
#include "timeline/cast.h"

namespace sav {

struct SyncedCamera {
  std::string name;
  std::optional<View> role;  ///< Only if the user gave it.
  std::vector<Clip> clips;   ///< As Camera::clips.
};

/// The files of a shoot on one clock. It becomes a Shoot once every camera has a role.
struct Footage {
  std::vector<SyncedCamera> cameras;
  std::vector<Recorder> recorders;
  std::vector<Clip> sound;           ///< As Shoot::sound.
  std::optional<int> sound_channel;  ///< As Shoot::sound_channel.
  std::vector<std::string> notes;    ///< As SelectResult::notes.
  /// The first file of each device whose clock a narration file may follow, unless it is told which.
  std::vector<std::filesystem::path> narration_clocks;
  Cast cast;

  /// `roles` is by camera.
  [[nodiscard]] Shoot with_roles(const std::vector<View>& roles) const {
    Shoot shoot{{}, sound, sound_channel, recorders};
    for (size_t i = 0; i < cameras.size(); ++i)
      shoot.cameras.push_back({cameras[i].name, roles.at(i), cameras[i].clips});
    return shoot;
  }
};

}  // namespace sav
