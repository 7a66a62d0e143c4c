#pragma once

#include <filesystem>
#include <optional>

#include "sav/select.h"

namespace sav {

struct SummarizeOptions {
  std::filesystem::path video;  ///< A file, or a folder of one camera's files.
  std::optional<View> view;     ///< First person or third. Recognised from the pictures if absent.
  Keep keep;
  std::filesystem::path model;  ///< From train_highlights(); empty for the training-free scorer.
  NarrationOptions narration;
  Outputs outputs;
  RunOptions run;
  StoryOptions story;
  FramingOptions framing;
};

/// Keeps the highlights of one video. Writes all of the outputs or none.
SelectResult summarize_video(const SummarizeOptions& options);

}  // namespace sav
