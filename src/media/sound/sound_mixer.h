#pragma once

#include <list>
#include <span>
#include <vector>

#include "media/sound/audio_reader.h"
#include "media/sound/sound_filter.h"

namespace sav {

/// A part of one file's sound, placed in a mix.
struct SoundPiece {
  MediaInfo media;
  Time source_begin{};
  TimeSpan span;  ///< On the mix's clock.
  SoundTrack track;
  double gain_db = 0;
  bool fades_in = false, fades_out = false;  ///< A fade lasts 5 ms, and only removes the click of a jump.
  double speed = 1;                          ///< 0.5-100. The pitch stays.
};

/// The sum of pieces as an endless run of samples, silent where there are none. It may pass full scale.
class SoundMixer {
 public:
  /// Starts at time zero. The pieces are in order of their starts, and `format` is mono or stereo.
  SoundMixer(std::vector<SoundPiece> pieces, AudioInfo format);

  /// Makes read() continue from `time`.
  void seek(Time time);
  /// Fills `samples` [time, channel].
  void read(std::span<float> samples);

 private:
  /// A reader outlives its piece, so that a later piece of the same track goes on from where it was left.
  struct Input {
    const SoundPiece* piece;
    AudioReader reader;
    SoundSource playing;  ///< Empty once the piece is over.
  };

  [[nodiscard]] int64_t position_of(Time time) const;
  void start(const SoundPiece& piece);

  std::vector<SoundPiece> pieces_;
  AudioInfo format_;
  size_t next_piece_ = 0;
  int64_t position_ = 0;     ///< In samples per channel.
  std::list<Input> inputs_;  ///< The latest to start first.
  std::vector<float> block_;
};

/// One channel if there is sound and all of it is mono, otherwise two.
int channels_for(const std::vector<SoundPiece>& pieces);

}  // namespace sav
