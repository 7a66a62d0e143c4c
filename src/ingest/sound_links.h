#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "ingest/sound_match.h"

namespace sav {

/// Less sound than this is not listened to.
inline constexpr Time kShortestToSync = std::chrono::seconds(3);

/// What the sound says about each pair of recordings, which are counted as in the constructor's list.
class SoundLinks {
 public:
  /// Listens to the recordings, and compares those of different devices; or all, if there is one device.
  SoundLinks(const std::vector<Member>& members, const IngestCache& cache);

  /// Null for a recording that has no sound, too little, or only silence or a steady tone.
  [[nodiscard]] const SoundPrint* print(size_t member) const { return prints_[member] ? &*prints_[member] : nullptr; }
  /// How `own` lies on the clock of `other`; unrelated if they were not compared.
  [[nodiscard]] SoundMatch between(size_t own, size_t other) const;

 private:
  void listen(const std::vector<Member>& members, const IngestCache& cache);

  std::vector<std::optional<SoundPrint>> prints_;
  std::map<std::pair<size_t, size_t>, SoundMatch> matches_;  ///< The lower number first.
};

}  // namespace sav
