#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "ingest/cameras.h"
#include "narration/narration.h"
#include "sav/select.h"

namespace sav {

/// Puts the narration file that was given on a shoot's clock.
class Narrator {
 public:
  /// Reads the file, and refuses bad options.
  explicit Narrator(NarrationOptions options);

  [[nodiscard]] bool has_file() const { return has_file_; }
  /// Comes before the calls below. Refuses a clock that is none of the shoot's.
  void attach(const FoundShoot& found);
  /// On the shoot's clock; empty without a file. Timecode counts at `edit_rate`, or else at the main camera's.
  [[nodiscard]] Narration narrate(const Shoot& shoot, const IngestCache& cache, std::optional<FrameRate> edit_rate = {},
                                  std::optional<StartTimecode> timeline_start = {}) const;
  /// Narration on the shoot's clock, as an SRT file that these options would read back in step.
  [[nodiscard]] std::string to_file(Narration narration, const Shoot& shoot) const;

 private:
  [[nodiscard]] Clip clock_of(const Shoot& shoot) const;

  NarrationOptions options_;
  bool has_file_ = false;  ///< With speech in it.
  std::vector<std::filesystem::path> usual_clocks_;
};

/// The narration file of a single video, on that video's clock.
Narration narration_of_video(const std::filesystem::path& video, const std::filesystem::path& narration,
                             const IngestCache& cache);

}  // namespace sav
