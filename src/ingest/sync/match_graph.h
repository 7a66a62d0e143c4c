#pragma once

#include <map>
#include <optional>
#include <vector>

#include "ingest/sync/sound_match.h"

namespace sav {

/// Less sound than this is not searched for.
inline constexpr Time kShortestToSync = std::chrono::seconds(3);

/// The recordings as nodes, and the matches between their sound as edges. An index counts in the constructor's list.
/// Any track of one recording may match any track of the other.
class MatchGraph {
 public:
  /// Fingerprints the recordings, and compares those of different devices; or neighbours, if there is one device. Among
  /// many, it follows the order of the files, so that the work grows with their number and not with its square.
  MatchGraph(const std::vector<RecordingRef>& recordings, const Cache& cache);

  /// False for a recording that has no sound, or only silence or a steady tone.
  [[nodiscard]] bool is_audible(size_t index) const { return !fingerprints_[index].empty(); }
  /// How `own` lies on the clock of `other`; unrelated if they were not compared.
  [[nodiscard]] SoundMatch between(size_t own, size_t other) const;
  /// The same for each `other` that gave more than kUnrelated.
  [[nodiscard]] const std::map<size_t, SoundMatch>& of(size_t own) const { return matches_[own]; }
  /// As similarity_at(), for the tracks that agree best when `own` starts at `start` of `other`, give or take a frame.
  [[nodiscard]] std::optional<double> similarity(size_t own, size_t other, Time start) const;
  /// When `later` starts on the clock of `earlier`, if it begins with the sound that ends that.
  [[nodiscard]] std::optional<Time> repeat(size_t earlier, size_t later) const;

 private:
  struct Comparison {
    size_t own = 0, other = 0;
    SoundMatch match;
  };
  using Comparisons = std::vector<Comparison>;

  void load_fingerprints(const std::vector<RecordingRef>& recordings, const Cache& cache);
  [[nodiscard]] Comparison compare(size_t own, size_t other, std::optional<double> near = std::nullopt) const;
  [[nodiscard]] std::optional<Time> search_repeat(size_t earlier, size_t later) const;
  void compare_all(Comparisons pairs);
  /// Looks for each of `many`, in order, in `few`, starting where the one before it matched.
  [[nodiscard]] Comparisons sweep(const std::vector<size_t>& many, const std::vector<size_t>& few,
                                  Progress& progress) const;
  void compare_devices(const std::vector<RecordingRef>& recordings);
  void drop_impossible_matches(const std::vector<RecordingRef>& recordings);
  void add_matches(const Comparisons& comparisons);

  CacheFolder match_folder_;
  std::vector<std::vector<AudioFingerprint>> fingerprints_;  ///< By recording, the likeliest voice first.
  std::vector<std::map<size_t, SoundMatch>> matches_;
  mutable std::map<std::pair<size_t, size_t>, std::optional<Time>> repeats_;  ///< What repeat() has found so far.
};

}  // namespace sav
