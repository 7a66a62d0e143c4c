#include "story/shortening.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "core/whole_frames.h"
#include "narration/sentences.h"

namespace sav {
namespace {

constexpr Time kBreath = std::chrono::milliseconds(250);  // Kept on each side of a sentence, where the pause allows.
constexpr Time kInterestStep = std::chrono::milliseconds(250);

struct Piece {
  FrameSpan frames;
  double worth = 0;
  bool kept = false;
  double length = 0;  ///< In frames of the finished video.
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
      // A sentence from which a filler was cut is still one piece.
      const std::optional<FrameSpan> open = span_at(unbreakable, begin);
      if (pieces.empty() || !open || !open->contains(pieces.back().frames.end - 1)) pieces.push_back({{begin}});
      pieces.back().frames.end = end;
    }
  }
  return pieces;
}

/// Makes each worth the share of the pieces that are worth less, so that it means the same for every scorer.
void to_ranks(std::vector<Piece>& pieces) {
  std::vector<double> sorted(pieces.size());
  std::ranges::transform(pieces, sorted.begin(), &Piece::worth);
  std::ranges::sort(sorted);
  for (Piece& piece : pieces) {
    piece.worth = static_cast<double>(std::ranges::lower_bound(sorted, piece.worth) - sorted.begin()) / sorted.size();
  }
}

void rank_by_pictures(std::vector<Piece>& pieces, FrameRate rate, const std::function<double(Time)>& interest) {
  for (Piece& piece : pieces) {
    const TimeSpan span = rate.times_of(piece.frames);
    const int64_t samples = std::max<int64_t>(span.length() / kInterestStep, 1);
    for (int64_t i = 0; i < samples; ++i) {
      piece.worth += interest(span.begin + span.length() * (2 * i + 1) / (2 * samples)) / samples;
    }
  }
  to_ranks(pieces);
}

/// A spoken piece is worth its key steps for the time that they take. What is only seen lies between steps and talk.
void rank_by_words(std::vector<Piece>& pieces, FrameRate rate, const std::vector<RatedSentence>& sentences,
                   double picture_weight) {
  constexpr double kUsualSentenceSeconds = 5, kLeastSeen = 0.05, kMostSeen = 0.2;
  for (Piece& piece : pieces) {
    const TimeSpan span = rate.times_of(piece.frames);
    std::optional<double> steps;
    for (auto next =
             std::ranges::upper_bound(sentences, span.begin, {}, [](const auto& each) { return each.said.span.end; });
         next != sentences.end() && next->said.span.begin < span.end; ++next) {
      const double share = to_seconds(next->said.span.overlap(span).length()) / to_seconds(next->said.span.length());
      if (next->is_understood && share > 0.2) steps = steps.value_or(0) + share * (next->key_step + 0.1 * next->step);
    }
    const double worth = steps ? *steps * std::sqrt(kUsualSentenceSeconds / to_seconds(span.length()))
                               : std::lerp(kLeastSeen, kMostSeen, piece.worth);
    piece.worth = worth + picture_weight * piece.worth;
  }
  to_ranks(pieces);
}

/// Takes the worthiest piece again and again, while that brings the length nearer.
void keep_best(std::vector<Piece>& pieces, const ShorteningOptions& options) {
  std::set<std::pair<double, size_t>> waiting;  // Minus the worth, and the piece.
  double total = 0;
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (pieces[i].kept) total += pieces[i].length;
    if (!pieces[i].kept) waiting.emplace(-pieces[i].worth, i);
  }
  while (!waiting.empty()) {
    const size_t best = waiting.extract(waiting.begin()).value().second;
    const FrameSpan frames = pieces[best].frames;
    if (total > 0 && total + pieces[best].length / 2 >= options.frames) return;
    pieces[best].kept = true;
    total += pieces[best].length;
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

double ShortFootage::played_length(const FrameSet& frames) const {
  auto length = static_cast<double>(total_length(frames));
  for (const auto& [part, speed] : retimings) length -= total_length(intersection_of({part}, frames)) * (1 - 1 / speed);
  return length;
}

FrameSet shorten(const ShortFootage& footage, FrameRate rate, const std::vector<RatedSentence>& sentences,
                 const std::function<double(Time)>& interest, const ShorteningOptions& options) {
  Narration said(sentences.size());
  std::ranges::transform(sentences, said.begin(), &RatedSentence::said);
  const FrameSet unbreakable = unbreakable_spans(whole_sentence_spans(said), rate);
  const int64_t least = std::max<int64_t>(frames_at_least(options.least_piece, rate), 1);

  // A hold takes in the whole of a sentence that it touches.
  FrameSet held = footage.held;
  for (FrameSpan& span : held)
    span = {span_at(unbreakable, span.begin).value_or(span).begin,
            span_at(unbreakable, span.end - 1).value_or(span).end};
  held = intersection_of(footage.stretches, union_of(std::move(held)));
  // Without words the pictures' scores already pass over what is still. A short pause is no reason for a jump.
  FrameSet dead = sentences.empty() ? FrameSet() : without(footage.dead, union_of(held, unbreakable));
  std::erase_if(dead, [&](FrameSpan span) { return span.length() < least; });
  dead = intersection_of(footage.stretches, dead);

  FrameSet parts = without(footage.stretches, union_of(held, dead));
  parts.insert(parts.end(), held.begin(), held.end());
  parts.insert(parts.end(), dead.begin(), dead.end());
  std::ranges::sort(parts, {}, &FrameSpan::begin);
  std::vector<Piece> pieces = cut_into_pieces(parts, unbreakable, least);
  rank_by_pictures(pieces, rate, interest);
  if (std::ranges::any_of(sentences, &RatedSentence::is_understood))
    rank_by_words(pieces, rate, sentences, options.picture_weight);
  for (Piece& piece : pieces) {
    piece.kept = !intersection_of({piece.frames}, held).empty();
    piece.length = footage.played_length(intersection_of({piece.frames}, footage.stretches));
    if (without({piece.frames}, dead).empty()) piece.worth -= 1 + 2 * options.cohesion;
  }
  keep_best(pieces, options);
  FrameSet kept;
  for (const Piece& piece : pieces) {
    if (!piece.kept) continue;
    if (kept.empty() || kept.back().end != piece.frames.begin) kept.push_back(piece.frames);
    kept.back().end = piece.frames.end;
  }
  return intersection_of(kept, footage.stretches);
}

}  // namespace sav
