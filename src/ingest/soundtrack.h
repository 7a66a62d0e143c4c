#pragma once

#include <string>
#include <vector>

#include "core/cache.h"
#include "ingest/footage.h"
#include "media/sound/sound_mixer.h"
#include "narration/bursts.h"
#include "sav/shoot.h"

namespace sav {

struct PlayedSpan {
  TimeSpan shoot;
  double speed = 1;
};

/// What is heard during `spans` of the shoot's clock, laid end to end from zero.
std::vector<SoundPiece> sound_pieces(const Shoot& shoot, const std::vector<PlayedSpan>& spans);

/// All that is heard in a shoot, as one mono recording. Its own clock starts with its first sound, so that what is
/// cached about it still holds when a camera is added or moved.
class Soundtrack {
 public:
  /// Looks for speech, unless the cache knows where it is.
  Soundtrack(const Footage& footage, const Cache& cache);

  /// Zero for a silent shoot.
  [[nodiscard]] Time length() const { return length_; }
  /// Its cache key, made from the content of its files and how they are mixed.
  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] SoundMixer open(int sample_rate) const { return {pieces_, {sample_rate, 1}}; }
  /// Where it may hold speech, on its own clock. Finding this needs no model.
  [[nodiscard]] const std::vector<TimeSpan>& speech() const { return speech_; }

  /// Its sounds between quiet moments, on a clock on which it begins at `start`.
  [[nodiscard]] std::vector<Burst> bursts(const Cache& cache, Time start) const;

 private:
  /// Plays all of it to a new SpeechFinder or BurstFinder.
  template <class Finder>
  [[nodiscard]] Finder listen(const char* task) const;

  Time length_{};
  std::vector<SoundPiece> pieces_;
  std::string key_;
  std::vector<TimeSpan> speech_, vowels_;
};

/// Where the soundtrack's own clock begins on the shoot's.
inline Time soundtrack_start(const Shoot& shoot) {
  return shoot.sound.empty() ? Time{} : shoot.sound.front().span().begin;
}

}  // namespace sav
