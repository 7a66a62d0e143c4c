#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/progress.h"
#include "ingest/kept_file.h"
#include "ingest/recording.h"

namespace sav {

inline constexpr int kPrintSampleRate = 8000;
inline constexpr int kTicksPerSecond = 100;
inline constexpr int kSamplesPerTick = kPrintSampleRate / kTicksPerSecond;
inline constexpr int kBands = 16;

/// What sync keeps of 10 ms of sound. Neither part depends on the gain, and they depend little on the microphone.
struct Tick {
  std::array<int8_t, kBands> change;               ///< How much louder each band became, in eighths of a decibel.
  std::array<uint8_t, kSamplesPerTick / 8> rises;  ///< A bit for each sample: whether the waveform rose.
};

/// Whether the sound is neither silence nor a steady tone, for long enough to say so.
bool is_lively(std::span<const Tick> ticks);

/// The ticks of one track of a recording, 9 MB an hour. They stay in the cache, and are read a piece at a time.
class SoundPrint {
 public:
  /// Decodes `files`, from DeviceRecording::sound_of(), unless the cache has their print. `progress` counts ticks.
  SoundPrint(const std::vector<Clip>& files, Time length, std::string subject, const IngestCache& cache,
             Progress& progress);

  [[nodiscard]] const std::string& subject() const { return subject_; }
  [[nodiscard]] bool was_decoded() const { return decoded_; }
  [[nodiscard]] int64_t size() const { return file_.size() / static_cast<int64_t>(sizeof(Tick)); }
  [[nodiscard]] double seconds() const { return static_cast<double>(size()) / kTicksPerSecond; }

  /// Blank outside the recording.
  [[nodiscard]] std::vector<Tick> ticks(int64_t first, int64_t count) const;
  /// The rises from sample `first` on, as 1 and -1; 0 outside the recording.
  [[nodiscard]] std::vector<float> waveform(int64_t first, int64_t count) const;
  /// Whether nothing in it is lively.
  [[nodiscard]] bool is_blank() const;

 private:
  std::string subject_;
  bool decoded_ = false;
  KeptFile file_;
};

}  // namespace sav
