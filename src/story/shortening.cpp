#include "story/shortening.h"

#include <algorithm>
#include <set>

#include "core/whole_frames.h"

namespace sav {
namespace {

constexpr Time kBreath = std::chrono::milliseconds(250);  // Kept on each side of a sentence, where the pause allows.
constexpr Time kInterestStep = std::chrono::milliseconds(250);

struct Piece {
  FrameSpan frames;
  double worth = 0;
  bool kept = false;
};

FrameSet unbreakable_spans(const std::vector<TimeSpan>& sentences, FrameRate rate) {
  FrameSet spans;
  for (size_t i = 0; i < sentences.size(); ++i) {
    TimeSpan span{sentences[i].begin - kBreath, sentences[i].end + kBreath};
    if (i > 0) span.begin = std::max(span.begin, (sentences[i - 1].end + sentences[i].begin) / 2);
    if (i + 1 < sentences.size()) span.end = std::min(span.end, (sentences[i].end + sentences[i + 1].begin) / 2);
    if (const FrameSpan frames = rate.nearest_frames(span); !frames.empty()) spans.push_back(frames);
  }
  return spans;
}

std::vector<Piece> cut_into_pieces(const FrameSet& stretches, const FrameSet& unbreakable, int64_t least) {
  std::vector<Piece> pieces;
  for (const FrameSpan stretch : stretches) {
    for (int64_t begin = stretch.begin, end = 0; begin < stretch.end; begin = end) {
      end = begin + least;
      if (const std::optional<FrameSpan> sentence = span_at(unbreakable, end - 1)) end = sentence->end;
      if (stretch.end - end < least) end = stretch.end;
      pieces.push_back({{begin, end}});
    }
  }
  return pieces;
}

/// Worth is the share of the pieces that are less interesting, so that it means the same for every scorer.
void rank_pieces(std::vector<Piece>& pieces, FrameRate rate, const std::function<double(Time)>& interest) {
  std::vector<double> sorted;
  for (Piece& piece : pieces) {
    const TimeSpan span = rate.times_of(piece.frames);
    const int64_t samples = std::max<int64_t>(span.length() / kInterestStep, 1);
    for (int64_t i = 0; i < samples; ++i) {
      piece.worth += interest(span.begin + span.length() * (2 * i + 1) / (2 * samples)) / samples;
    }
    sorted.push_back(piece.worth);
  }
  std::ranges::sort(sorted);
  for (Piece& piece : pieces) {
    piece.worth = static_cast<double>(std::ranges::lower_bound(sorted, piece.worth) - sorted.begin()) / sorted.size();
  }
}

/// Takes the worthiest piece again and again, while that brings the length nearer.
void keep_best(std::vector<Piece>& pieces, const ShorteningOptions& options) {
  std::set<std::pair<double, size_t>> waiting;  // Minus the worth, and the piece.
  for (size_t i = 0; i < pieces.size(); ++i) waiting.emplace(-pieces[i].worth, i);
  for (int64_t total = 0; !waiting.empty();) {
    const size_t best = waiting.extract(waiting.begin()).value().second;
    const FrameSpan frames = pieces[best].frames;
    if (total > 0 && total + frames.length() / 2 >= options.frames) return;
    pieces[best].kept = true;
    total += frames.length();
    for (const size_t side : {best - 1, best + 1}) {
      if (side >= pieces.size() || pieces[side].kept) continue;
      Piece& neighbour = pieces[side];
      if (neighbour.frames.end != frames.begin && neighbour.frames.begin != frames.end) continue;
      waiting.erase({-neighbour.worth, side});
      neighbour.worth += options.cohesion;
      waiting.emplace(-neighbour.worth, side);
    }
  }
}

}  // namespace

FrameSet shorten(const FrameSet& stretches, FrameRate rate, const std::vector<TimeSpan>& sentences,
                 const std::function<double(Time)>& interest, const ShorteningOptions& options) {
  std::vector<Piece> pieces = cut_into_pieces(stretches, unbreakable_spans(sentences, rate),
                                              std::max<int64_t>(frames_at_least(options.least_piece, rate), 1));
  rank_pieces(pieces, rate, interest);
  keep_best(pieces, options);
  FrameSet kept;
  for (const Piece& piece : pieces) {
    if (!piece.kept) continue;
    if (kept.empty() || kept.back().end != piece.frames.begin) kept.push_back(piece.frames);
    kept.back().end = piece.frames.end;
  }
  return kept;
}

}  // namespace sav
