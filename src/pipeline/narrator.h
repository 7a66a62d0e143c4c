#pragma once

#include <filesystem>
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

  [[nodiscard]] bool has_file() const { return !from_file_.empty(); }
  /// Comes before the calls below. Refuses a clock that is none of the shoot's.
  void attach(const FoundShoot& found);
  /// On the shoot's clock; empty without a file.
  [[nodiscard]] Narration narrate(const Shoot& shoot, const IngestCache& cache) const;
  /// Narration on the shoot's clock, as an SRT file that these options would read back in step.
  [[nodiscard]] std::string to_file(Narration narration, const Shoot& shoot) const;

 private:
  [[nodiscard]] Clip clock_of(const Shoot& shoot) const;

  NarrationOptions options_;
  Narration from_file_;
  std::vector<std::filesystem::path> usual_clocks_;
};

}  // namespace sav
