#include "ingest/soundtrack.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/hash.h"
#include "core/progress.h"
#include "ingest/sound/burst_finder.h"
#include "ingest/sound/speech_finder.h"
#include "timeline/shot_clock.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

/// Whether `next` goes on where `piece` ends: in the same file, or in the next of a recording that was split.
bool plays_on(const SoundPiece& piece, const SoundPiece& next) {
  constexpr Time kSlack = 50us;
  if (abs(next.span.begin - piece.span.end) > kSlack) return false;
  if (piece.track != next.track || piece.gain_db != next.gain_db || piece.speed != 1 || next.speed != 1) return false;
  const Time source_end = piece.source_begin + piece.span.length();
  if (piece.media.path == next.media.path) return abs(next.source_begin - source_end) <= kSlack;
  return source_end + kSlack >= piece.media.duration && piece.media.audio->channels == next.media.audio->channels;
}

void add_fades(std::vector<SoundPiece>& pieces, Time end) {
  for (SoundPiece& piece : pieces) {
    piece.fades_in = piece.span.begin > Time{};
    piece.fades_out = piece.span.end < end;
  }
  for (SoundPiece& piece : pieces) {
    auto next = std::ranges::lower_bound(pieces, piece.span.end - 1ms, {}, [](const auto& p) { return p.span.begin; });
    for (; next != pieces.end() && next->span.begin < piece.span.end + 1ms; ++next) {
      if (!next->fades_in || !plays_on(piece, *next)) continue;
      piece.fades_out = next->fades_in = false;
      break;
    }
  }
}

}  // namespace

std::vector<SoundPiece> sound_pieces(const Shoot& shoot, const std::vector<PlayedSpan>& spans) {
  std::vector<SoundPiece> pieces;
  Time position{};
  for (const auto& [span, speed] : spans) {
    const auto played_at = [&](Time time) { return position + std::chrono::round<Time>((time - span.begin) / speed); };
    for (const Clip& clip : shoot.sound) {
      const TimeSpan part = span.overlap(clip.span());
      if (part.empty()) continue;
      pieces.push_back({.media = clip.media,
                        .source_begin = clip.to_file(part.begin),
                        .span = {played_at(part.begin), played_at(part.end)},
                        .track = shoot.heard_of(clip),
                        .gain_db = clip.gain_db + speed_gain_db(speed),
                        .speed = speed});
    }
    position = played_at(span.end);
  }
  std::ranges::stable_sort(pieces, {}, [](const SoundPiece& piece) { return piece.span.begin; });
  add_fades(pieces, position);
  return pieces;
}

template <class Finder>
Finder Soundtrack::listen(const char* task) const {
  SoundMixer mixer = open(Finder::kSampleRate);
  Finder finder;
  std::vector<float> second(Finder::kSampleRate);
  const int64_t seconds = length_ / 1s + 1;
  Progress progress(task, seconds);
  for (int64_t i = 0; i < seconds; ++i) {
    mixer.read(second);
    finder.add(second);
    progress.advance();
  }
  return finder;
}

Soundtrack::Soundtrack(const Footage& footage, const Cache& cache) {
  if (footage.sound.empty()) return;
  TimeSpan span = footage.sound.front().span();
  for (const Clip& clip : footage.sound) span.end = std::max(span.end, clip.span().end);
  length_ = span.length();
  pieces_ = sound_pieces({.sound = footage.sound, .sound_channel = footage.sound_channel}, {PlayedSpan{span}});

  std::map<std::filesystem::path, std::string> file_keys;
  std::string mix;
  for (const SoundPiece& piece : pieces_) {
    std::string& file_key = file_keys[piece.media.path];
    if (file_key.empty()) file_key = cache.key_of(piece.media.path);
    mix += fmt::format("{} {} {} {} {} {} {}\n", file_key, piece.source_begin / 1ms, piece.span.begin / 1ms,
                       piece.span.end / 1ms, piece.track.stream, piece.track.channel.value_or(-1), piece.gain_db);
  }
  key_ = hash_bytes(mix);
  const ArrayFile entry = cache.folder("speech", {{"version", kSpeechFinderVersion}}).load_or_make(key_, [&] {
    const auto finder = listen<SpeechFinder>("Listening for speech");
    return ArrayFile{{{"spans", array_of(finder.spans(length_))}, {"vowels", array_of(finder.vowels())}}};
  });
  speech_ = values_of<TimeSpan>(entry.arrays.at("spans"));
  vowels_ = values_of<TimeSpan>(entry.arrays.at("vowels"));
}

std::vector<Burst> Soundtrack::bursts(const Cache& cache, Time start) const {
  if (pieces_.empty()) return {};
  const nlohmann::json recipe{{"version", kBurstFinderVersion}, {"speech_finder", kSpeechFinderVersion}};
  const ArrayFile entry = cache.folder("bursts", recipe).load_or_make(key_, [&] {
    return ArrayFile{{{"bursts", array_of(listen<BurstFinder>("Listening for pauses").bursts(length_, vowels_))}}};
  });
  std::vector<Burst> found = values_of<Burst>(entry.arrays.at("bursts"));
  for (Burst& burst : found) burst.span = {burst.span.begin + start, burst.span.end + start};
  return found;
}

}  // namespace sav
