#pragma once

#include <optional>
#include <string>

#include "ingest/soundtrack.h"
#include "narration/narration.h"
#include "sav/select.h"

namespace sav {

/// Puts the narration file that was given on a shoot's clock.
class NarrationFile {
 public:
  /// Reads the file, if there is one, and refuses it if it is bad.
  explicit NarrationFile(NarrationOptions options);

  [[nodiscard]] bool has_speech() const { return has_speech_; }

  /// The clip whose times the narration follows: the one that the options name, or else one of
  /// Footage::narration_clocks, a wide camera's by preference. A name that is none of the shoot's is an Error.
  [[nodiscard]] Clip clock(const Shoot& shoot, const Footage& footage) const;

  /// On the shoot's clock. Timecode in the file counts at `rate`.
  [[nodiscard]] Narration read(const Shoot& shoot, const Clip& clock, const Soundtrack& soundtrack, FrameRate rate,
                               std::optional<StartTimecode> timeline_start = {}) const;

 private:
  NarrationOptions options_;
  bool has_speech_ = false;
};

/// Narration on the shoot's clock, as an SRT file that NarrationFile would read back in step.
std::string to_narration_file(Narration narration, const Shoot& shoot, const Clip& clock);

/// The sound of a single video.
Soundtrack soundtrack_of_video(const MediaInfo& media, const Cache& cache);

/// The narration file of a single video, on that video's clock.
Narration narration_of_video(const std::filesystem::path& video, const std::filesystem::path& narration,
                             const Cache& cache);

}  // namespace sav
