#pragma once

#include <memory>

#include "commands/common/run_context.h"
#include "sav/media_info.h"
#include "sav/view.h"

namespace sav {

inline constexpr const char* kHighlightModelKind = "highlighter";
inline constexpr const char* kTrainingFree = "training-free";
/// The subfolder of a highlight model that holds the model of its first stage.
inline constexpr const char* kPerSegmentFolder = "per-segment";
/// Where a highlight model keeps the weights of its C3D.
inline constexpr const char* kStoredC3d = "c3d";

struct VideoToScore {
  MediaInfo media;
  View view = View::kEgo;
  std::vector<TimeSpan> speech;           ///< In order, on the file's clock.
  const FrameFeatures* frames = nullptr;  ///< If they have been made with the run's settings already.
};

/// Says how much each 2 s segment deserves to be kept. Editing and evaluation use the same ones.
class HighlightScorer {
 public:
  virtual ~HighlightScorer() = default;

  /// 0-1, by video and segment.
  virtual std::vector<std::vector<double>> score(const std::vector<VideoToScore>& videos) = 0;
};

std::unique_ptr<HighlightScorer> training_free_scorer(const RunContext& context);

/// Refuses another kind of model, and encoders that do not suit it.
std::unique_ptr<HighlightScorer> trained_scorer(const StoredModel& model, const RunOptions& run);

}  // namespace sav
