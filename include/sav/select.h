#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sav/edit.h"
#include "sav/rules.h"
#include "sav/run_options.h"
#include "sav/sources.h"

namespace sav {

struct SelectOptions {
  Sources sources;
  std::filesystem::path narration;  ///< SRT, WebVTT, JSON or CSV, timed like the soundtrack. May be empty.
  std::filesystem::path model;      ///< A folder that sav-train wrote; empty for the shipped starter.
  Rules rules;
  std::optional<FrameRate> rate;               ///< Of the finished video; the main wide camera's if absent.
  std::string start_timecode;                  ///< Of the finished video; empty for 00:00:00:00.
  std::vector<std::filesystem::path> outputs;  ///< The extension picks the format: .edl, .otio, .json or .mp4.
  RunOptions run;
};

struct SelectResult {
  Edit edit;
  std::vector<std::filesystem::path> files;  ///< Those written. A long EDL comes in several parts.
};

/// Chooses the camera for every moment of a shoot. Writes all of the outputs or none.
SelectResult select_views(const SelectOptions& options);

/// Writes an edit file, perhaps changed by hand, in other formats. Nothing is analysed.
SelectResult export_edit(const std::filesystem::path& edit_file, const std::vector<std::filesystem::path>& outputs,
                         const RunOptions& run);

}  // namespace sav
