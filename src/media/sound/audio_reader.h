#pragma once

#include <memory>
#include <span>

#include "sav/media_info.h"

namespace sav {

/// A file's sound as an endless run of samples on the file's clock: silent before it starts, in its gaps and after it.
class AudioReader {
 public:
  /// Starts at time zero. `format` is what read() gives: the track in mono or stereo, or as many channels as its stream
  /// has, kept apart.
  AudioReader(const MediaInfo& media, AudioInfo format, SoundTrack track = {});
  ~AudioReader();
  AudioReader(AudioReader&&) noexcept;
  AudioReader& operator=(AudioReader&&) noexcept;

  /// Makes read() continue from `time`, which may be negative. Within a sample of where it is, nothing changes, so
  /// that pieces whose times were rounded join without a click.
  void seek(Time time);

  /// Fills `samples` [time, channel]. What is damaged is silent.
  void read(std::span<float> samples);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace sav
