#include "media/sound/sound_mixer.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <stdexcept>

#include <fmt/format.h>

#include "media/libav.h"

namespace sav {
namespace {

constexpr size_t kMaxIdleInputs = 4;
constexpr int kFadesPerSecond = 200;

}  // namespace

SoundMixer::SoundMixer(std::vector<SoundPiece> pieces, AudioInfo format) : pieces_(std::move(pieces)), format_(format) {
  if (!std::ranges::is_sorted(pieces_, {}, [](const SoundPiece& piece) { return piece.span.begin; })) {
    throw std::invalid_argument("sound must be in order");
  }
}

int64_t SoundMixer::position_of(Time time) const { return to_ticks(time, {1, format_.sample_rate}); }

void SoundMixer::seek(Time time) {
  if (std::abs(position_of(time) - position_) <= 1) return;
  position_ = position_of(time);
  next_piece_ = 0;
  for (Input& input : inputs_) input.playing = nullptr;
}

void SoundMixer::start(const SoundPiece& piece) {
  const auto idle = std::ranges::find_if(inputs_, [&](const Input& input) {
    return !input.playing && input.piece->media.path == piece.media.path && input.piece->track == piece.track;
  });
  if (idle != inputs_.end()) {
    inputs_.splice(inputs_.begin(), inputs_, idle);
  } else {
    inputs_.push_front({&piece, AudioReader(piece.media, format_, piece.track)});
  }
  Input& input = inputs_.front();
  input.piece = &piece;
  const int64_t begin = position_of(piece.span.begin), from = std::max(begin, position_);
  input.reader.seek(piece.source_begin + to_time(std::llround((from - begin) * piece.speed), {1, format_.sample_rate}));
  input.playing = [&reader = input.reader](std::span<float> samples) { reader.read(samples); };

  const int64_t fade = format_.sample_rate / kFadesPerSecond, length = position_of(piece.span.end) - from;
  std::string filters;
  // Above 2, one atempo skips samples, and at some speeds it never stops giving sound.
  const int stages = static_cast<int>(std::ceil(std::abs(std::log2(piece.speed))));
  for (int stage = 0; stage < stages; ++stage)
    filters += fmt::format("atempo={:.9f},", std::pow(piece.speed, 1.0 / stages));
  if (piece.fades_in && from == begin) filters += fmt::format("afade=t=in:ns={},", fade);
  if (piece.fades_out) filters += fmt::format("afade=t=out:ss={}:ns={},", std::max<int64_t>(length - fade, 0), fade);
  if (piece.gain_db != 0 || !filters.empty()) {
    input.playing = with_sound_filters(input.playing, format_, fmt::format("{}volume={:f}dB", filters, piece.gain_db));
  }
  size_t idle_count = 0;
  inputs_.remove_if([&](const Input& other) { return !other.playing && ++idle_count > kMaxIdleInputs; });
}

void SoundMixer::read(std::span<float> samples) {
  std::ranges::fill(samples, 0.0F);
  const int channels = format_.channels;
  const FrameSpan wanted{position_, position_ + std::ssize(samples) / channels};
  const auto add = [&](Input& input) {
    const int64_t end = position_of(input.piece->span.end);
    const FrameSpan part = wanted.overlap({position_of(input.piece->span.begin), end});
    block_.resize(std::max<int64_t>(part.length(), 0) * channels);
    input.playing(block_);
    const auto sum = samples.begin() + (part.begin - wanted.begin) * channels;
    std::transform(block_.begin(), block_.end(), sum, sum, std::plus());
    if (end <= wanted.end) input.playing = nullptr;
  };
  for (Input& input : inputs_) {
    if (input.playing) add(input);
  }
  for (; next_piece_ < pieces_.size() && position_of(pieces_[next_piece_].span.begin) < wanted.end; ++next_piece_) {
    if (position_of(pieces_[next_piece_].span.end) <= position_) continue;
    start(pieces_[next_piece_]);
    add(inputs_.front());
  }
  position_ = wanted.end;
}

int channels_for(const std::vector<SoundPiece>& pieces) {
  const auto is_mono = [](const SoundPiece& piece) {
    return piece.track.channel || piece.media.sound_stream(piece.track.stream).channels == 1;
  };
  return !pieces.empty() && std::ranges::all_of(pieces, is_mono) ? 1 : 2;
}

}  // namespace sav
