#pragma once

#include <map>
#include <optional>
#include <vector>

#include "ingest/sound_match.h"

namespace sav {

/// Less sound than this is not searched for.
inline constexpr Time kShortestToSync = std::chrono::seconds(3);

/// What the sound says about pairs of recordings, which are counted as in the constructor's list. Any track of one may
/// match any track of the other.
class SoundLinks {
 public:
  /// Listens to the recordings, and compares those of different devices; or neighbours, if there is one device. Among
  /// many, it follows the order of the files, so that the work grows with their number and not with its square.
  SoundLinks(const std::vector<Member>& members, const IngestCache& cache);

  /// False for a recording that has no sound, or only silence or a steady tone.
  [[nodiscard]] bool is_audible(size_t member) const { return !prints_[member].empty(); }
  /// How `own` lies on the clock of `other`; unrelated if they were not compared.
  [[nodiscard]] SoundMatch between(size_t own, size_t other) const;
  /// The same for each `other` that gave more than kUnrelated.
  [[nodiscard]] const std::map<size_t, SoundMatch>& of(size_t own) const { return matches_[own]; }
  /// As likeness_at(), for the tracks that agree best when `own` starts at `start` of `other`, give or take a frame.
  [[nodiscard]] std::optional<double> likeness(size_t own, size_t other, Time start) const;
  /// When `later` starts on the clock of `earlier`, if it begins with the sound that ends that.
  [[nodiscard]] std::optional<Time> repeat(size_t earlier, size_t later) const;

 private:
  struct Comparison {
    size_t own = 0, other = 0;
    SoundMatch match;
  };
  using Comparisons = std::vector<Comparison>;

  void listen(const std::vector<Member>& members);
  [[nodiscard]] Comparison compare(size_t own, size_t other, std::optional<double> near = std::nullopt) const;
  void compare_all(Comparisons pairs);
  [[nodiscard]] Comparisons sweep(const std::vector<size_t>& many, const std::vector<size_t>& few,
                                  Progress& progress) const;
  void compare_devices(const std::vector<Member>& members);
  void drop_impossible_matches(const std::vector<Member>& members);
  void keep(const Comparisons& comparisons);

  const IngestCache& cache_;
  std::vector<std::vector<SoundPrint>> prints_;  ///< By recording, the likeliest voice first.
  std::vector<std::map<size_t, SoundMatch>> matches_;
};

}  // namespace sav
