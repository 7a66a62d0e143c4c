#include "ingest/soundtrack.h"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/checksum.h"
#include "core/progress.h"
#include "ingest/kept_file.h"
#include "ingest/speech_finder.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

constexpr StoredFormat kSoundtrackSpeech{"sav-speech", kSpeechFinderVersion};

/// Whether `next` goes on where `piece` ends: in the same file, or in the next of a recording that was split.
bool plays_on(const SoundPiece& piece, const SoundPiece& next) {
  constexpr Time kSlack = 50us;
  if (abs(next.span.begin - piece.span.end) > kSlack) return false;
  if (piece.track != next.track || piece.gain_db != next.gain_db) return false;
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

std::vector<SoundPiece> sound_pieces(const Shoot& shoot, const std::vector<TimeSpan>& spans) {
  std::vector<SoundPiece> pieces;
  Time position{};
  for (const TimeSpan span : spans) {
    for (const Clip& clip : shoot.sound) {
      const TimeSpan part = span.overlap(clip.span());
      if (part.empty()) continue;
      const Time shift = position - span.begin;
      pieces.push_back({clip.media,
                        clip.to_file(part.begin),
                        {part.begin + shift, part.end + shift},
                        shoot.heard_of(clip),
                        clip.gain_db});
    }
    position += span.length();
  }
  std::ranges::stable_sort(pieces, {}, [](const SoundPiece& piece) { return piece.span.begin; });
  add_fades(pieces, position);
  return pieces;
}

Soundtrack::Soundtrack(const Shoot& shoot, IngestCache cache) : cache_(std::move(cache)) {
  if (shoot.sound.empty()) return;
  span_ = shoot.sound.front().span();
  for (const Clip& clip : shoot.sound) span_.end = std::max(span_.end, clip.span().end);
  pieces_ = sound_pieces(shoot, {span_});
}

std::string Soundtrack::key() const {
  Checksum checksum;
  for (const SoundPiece& piece : pieces_) {
    checksum.add(fmt::format("{} {} {} {} {} {} {}\n", cache_.key_of(piece.media.path), piece.source_begin / 1ms,
                             piece.span.begin / 1ms, piece.span.end / 1ms, piece.track.stream,
                             piece.track.channel.value_or(-1), piece.gain_db));
  }
  return checksum.hex();
}

std::vector<TimeSpan> Soundtrack::speech() const {
  if (pieces_.empty()) return {};
  const KeptFile kept(cache_, kSoundtrackSpeech, key(), [&](const KeptFile::Append& append) {
    SoundMixer mixer = open(SpeechFinder::kSampleRate);
    SpeechFinder finder;
    std::vector<float> second(SpeechFinder::kSampleRate);
    const int64_t seconds = span_.length() / 1s + 1;
    Progress progress("Listening for speech", seconds);
    for (int64_t i = 0; i < seconds; ++i) {
      mixer.read(second);
      finder.add(second);
      progress.advance();
    }
    nlohmann::json rows = nlohmann::json::array();
    for (const TimeSpan span : finder.spans(span_.length())) rows.push_back({span.begin.count(), span.end.count()});
    append(rows.dump());
  });
  std::vector<TimeSpan> spans;
  for (const nlohmann::json& row : nlohmann::json::parse(kept.text())) {
    spans.push_back({Time(row.at(0).get<int64_t>()), Time(row.at(1).get<int64_t>())});
  }
  return spans;
}

std::vector<TimeSpan> speech_in_soundtrack(const Shoot& shoot, const IngestCache& cache) {
  const Soundtrack soundtrack(shoot, cache);
  std::vector<TimeSpan> spans = soundtrack.speech();
  for (TimeSpan& span : spans) span = {span.begin + soundtrack.span().begin, span.end + soundtrack.span().begin};
  return spans;
}

}  // namespace sav
