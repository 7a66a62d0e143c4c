#pragma once

#include <string>
#include <vector>

#include "ingest/ingest_cache.h"
#include "media/sound_mixer.h"
#include "sav/shoot.h"

namespace sav {

/// What is heard during `spans` of the shoot's clock, laid end to end from zero.
std::vector<SoundPiece> sound_pieces(const Shoot& shoot, const std::vector<TimeSpan>& spans);

/// All that is heard in a shoot, as one mono recording. Its own clock starts with its first sound, so that what is
/// cached about it still holds when a camera is added or moved.
class Soundtrack {
 public:
  Soundtrack(const Shoot& shoot, IngestCache cache);

  /// Where it lies on the shoot's clock; empty for a silent shoot.
  [[nodiscard]] TimeSpan span() const { return span_; }
  /// Names it by the content of its files, and by how they are mixed.
  [[nodiscard]] std::string key() const;
  /// On its own clock.
  [[nodiscard]] SoundMixer open(int sample_rate) const { return {pieces_, {sample_rate, 1}}; }
  /// Where it may hold speech, on its own clock. It needs no model.
  [[nodiscard]] std::vector<TimeSpan> speech() const;

 private:
  IngestCache cache_;
  TimeSpan span_;
  std::vector<SoundPiece> pieces_;
};

/// Soundtrack::speech() on the shoot's clock.
std::vector<TimeSpan> speech_in_soundtrack(const Shoot& shoot, const IngestCache& cache);

}  // namespace sav
