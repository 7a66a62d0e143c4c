#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sav/edit.h"
#include "sav/export.h"
#include "sav/rules.h"
#include "sav/run_options.h"
#include "sav/sources.h"

namespace sav {

struct NarrationOptions {
  std::filesystem::path file;  ///< SRT, WebVTT, JSON or CSV. May be empty.
  std::string clock;           ///< The camera or file whose times it follows; empty for the soundtrack.
  bool transcribe = true;      ///< Without a file, if the soundtrack has speech.
  std::string whisper;         ///< A size such as "small", a model on the hub or a folder; empty for "base".
  std::string language;        ///< Such as "en"; empty to recognise it.
};

/// How much of the footage an edit keeps.
struct Keep {
  double share = 0.15;         ///< 0-1.
  std::optional<Time> length;  ///< If set, it counts instead.
};

/// What becomes of the shoot's time. Times are on the shoot's clock.
struct StoryOptions {
  Time from{};
  Time to = kMaxTime;
  std::vector<TimeSpan> drops;
  std::vector<TimeSpan> holds;         ///< Never left out, whatever else is asked. The range of a pin is held too.
  bool tighten = false;                ///< Leaves out dead time, chatter, fillers, false starts and earlier takes.
  std::optional<double> fast_forward;  ///< The speed of long silent work, from 1.5 to 100.
};

struct CameraRotation {
  std::string camera;
  int degrees = 180;  ///< Clockwise: 0, 90, 180 or 270.
};

struct FrameSize {
  int width = 0, height = 0;
};

/// Which part of the cameras' pictures is seen.
struct FramingOptions {
  bool punch_in = false;          ///< Crops around the face and the hands are further angles.
  std::optional<FrameSize> size;  ///< Of the finished picture, which every shot then fills.
  std::vector<CameraRotation> rotations;
};

struct SelectOptions {
  Sources sources;
  NarrationOptions narration;
  std::filesystem::path model;  ///< A folder that sav-train wrote; empty for the shipped starter.
  Rules rules;
  std::optional<FrameRate> rate;          ///< Of the finished video; the main wide camera's if absent.
  std::string start_timecode;             ///< Of the finished video; empty for 00:00:00:00.
  bool common_span = false;               ///< Edit only from the start of the last camera to the end of the first.
  std::optional<Keep> keep;               ///< Shorten the edit to its highlights.
  std::filesystem::path highlight_model;  ///< From train_highlights(); empty for the training-free scorer.
  Outputs outputs;
  RunOptions run;
  StoryOptions story;
  FramingOptions framing;
};

struct SelectResult {
  Edit edit;
  std::vector<std::filesystem::path> files;  ///< Those written. A long EDL comes in several parts.
  std::vector<std::string> notes;            ///< What was left out or assumed, a sentence each.
};

/// Chooses the camera for every moment of a shoot. Writes all of the outputs or none.
SelectResult select_views(const SelectOptions& options);

struct SetupCheck {
  std::string subject;
  bool passed = false;
  std::string finding;
};

/// Tries each thing that select_views() would need besides the footage. It fetches the models, so that later runs work
/// offline.
std::vector<SetupCheck> check_setup(const SelectOptions& options);

/// Writes an edit file, perhaps changed by hand, in other formats. Nothing is analysed.
SelectResult export_edit(const std::filesystem::path& edit_file, const Outputs& outputs, const RunOptions& run);

/// As export_edit(), after applying the rules, `keep`, `story` and `framing` of `options`. The shots keep their order,
/// cameras, crops and speeds wherever those allow. Set `rules.min_shot` to zero to let short shots stay.
SelectResult revise_edit(const std::filesystem::path& edit_file, const SelectOptions& options);

}  // namespace sav
