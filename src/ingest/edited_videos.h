#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sav {

/// A video and its narration file. Strings take far less memory than paths, and there may be a million.
struct EditedVideo {
  std::string path;       ///< As it was named, or found under a folder that was.
  std::string narration;  ///< Empty if there is none beside it.
};

/// The files that `inputs` name, unopened, and the videos under the folders, by name. Each is listed once.
/// For talk.mp4, narration is talk.srt, talk.mp4.srt, talk.en.srt or talk.de.srt, in this order, in any letter case and
/// any format that read_narration() knows. Notes and telemetry are passed over.
std::vector<EditedVideo> find_edited_videos(const std::vector<std::filesystem::path>& inputs);

}  // namespace sav
