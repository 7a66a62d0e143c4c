#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/cache.h"
#include "core/progress.h"
#include "ingest/recording.h"

namespace sav {

/// Raise it when the same sound gives another fingerprint.
inline constexpr int kFingerprintVersion = 1;
inline constexpr int kFingerprintSampleRate = 8000;
inline constexpr int kHopsPerSecond = 100;
inline constexpr int kSamplesPerHop = kFingerprintSampleRate / kHopsPerSecond;
inline constexpr int kBands = 16;

/// What sync keeps of 10 ms of sound. Neither part depends on the gain, and they depend little on the microphone.
struct FingerprintHop {
  std::array<int8_t, kBands> change;              ///< How much louder each band became, in eighths of a decibel.
  std::array<uint8_t, kSamplesPerHop / 8> rises;  ///< A bit for each sample: whether the waveform rose.
};

/// Whether the spectrum changes sharply in several hops, as that of silence or a steady tone does not.
bool has_onsets(std::span<const FingerprintHop> hops);

/// The hops of one track of a recording, 9 MB an hour. They are mapped from the cache, not copied.
class AudioFingerprint {
 public:
  /// Decodes `files`, from Recording::sound_of(), unless the cache has their fingerprint. `progress` counts hops.
  AudioFingerprint(const std::vector<Clip>& files, Time length, std::string id, const CacheFolder& folder,
                   Progress& progress);

  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] bool was_decoded() const { return decoded_; }
  [[nodiscard]] int64_t size() const { return hops_.shape.front(); }
  [[nodiscard]] double seconds() const { return static_cast<double>(size()) / kHopsPerSecond; }

  /// Blank outside the recording.
  [[nodiscard]] std::vector<FingerprintHop> hops(int64_t first, int64_t count) const;
  /// The rises from sample `first` on, as 1 and -1; 0 outside the recording.
  [[nodiscard]] std::vector<float> waveform(int64_t first, int64_t count) const;
  /// Whether it has no onsets anywhere.
  [[nodiscard]] bool is_blank() const;

 private:
  std::string id_;
  bool decoded_ = false;
  Array hops_;
};

}  // namespace sav
