#pragma once

#include <optional>
#include <vector>

#include "ingest/sync/audio_fingerprint.h"

namespace sav {

/// Raise it when the same fingerprints give another match.
inline constexpr int kSoundMatchVersion = 1;

/// From the least promising to the most.
enum class MatchVerdict {
  kUnrelated,
  kRepeats,  ///< The sound fits in several places.
  kPartial,  ///< A passage fits, as the same music would on another day, and the rest of the overlap does not.
  kMatched,
};

/// A smaller jump is left alone: it is under a frame, and may be no more than a speaker who crosses the room.
inline constexpr double kLeastCorrectedStep = 0.03;

/// A jump of the offset, in seconds. A positive one means that the recording lost time that the other has.
struct ClockStep {
  double time = 0, other_time = 0;  ///< On each clock. Whichever has more time has it from there on.
  double size = 0;
};

/// How one recording lies on the clock of another: the other's time = offset + rate * its own, in seconds.
struct SoundMatch {
  MatchVerdict verdict = MatchVerdict::kUnrelated;
  double offset = 0, rate = 1;  ///< Before the first step.
  int agreeing = 0;             ///< Stretches that were found at this offset.
  int stretches = 0;            ///< Those in the overlap that have onsets.
  double span = 0;              ///< From the first that agrees to the last.
  double margin = 0;            ///< The median of their StretchMatch::margin.
  double residual = 0;          ///< Nine in ten of them lie this near to the fitted line.
  std::vector<ClockStep> steps;

  /// The other's time for one of its own, steps included.
  [[nodiscard]] double at(double time) const;
  /// How the other recording lies on this one's clock.
  [[nodiscard]] SoundMatch reversed() const;
};

/// Searches the whole of both recordings, or takes the result from `folder`. If `own` is short and expected to start
/// soon after `near` seconds of a long `other`, the minutes there are tried first.
SoundMatch match_sound(const AudioFingerprint& own, const AudioFingerprint& other, const CacheFolder& folder,
                       std::optional<double> near = std::nullopt);

}  // namespace sav
