#include "director/grid.h"

#include <algorithm>
#include <numeric>

namespace sav {
namespace {

Grid with_points(Grid grid, const std::vector<int64_t>& points) {
  grid.insert(grid.end(), points.begin(), points.end());
  std::ranges::sort(grid);
  grid.erase(std::unique(grid.begin(), grid.end()), grid.end());
  return grid;
}

}  // namespace

Rhythm::Rhythm(const std::vector<TimeSpan>& speech, const std::vector<TimeSpan>& beats, FrameRate rate,
               std::vector<int64_t> cuts)
    : cuts_(std::move(cuts)) {
  for (const TimeSpan beat : beats)
    beats_.push_back({rate.nearest_frame(beat.begin), rate.nearest_frame(beat.end) + 1});
  beats_ = union_of(std::move(beats_));
  for (const TimeSpan span : speech) {
    const FrameSpan word = rate.nearest_frames(span);
    if (word.empty()) continue;
    if (words_.empty() || words_.back().end <= word.begin) words_.push_back(word);
    words_.back().end = std::max(words_.back().end, word.end);
  }
}

bool Rhythm::is_mid_word(int64_t cut) const {
  const std::optional<FrameSpan> word = span_at(words_, cut);
  return word && word->begin < cut;
}

int64_t Rhythm::nearest_gap(int64_t cut, int64_t reach) const {
  const std::optional<FrameSpan> word = span_at(words_, cut);
  if (!word) return cut;
  const int64_t edge = cut - word->begin <= word->end - cut ? word->begin : word->end;
  return std::abs(edge - cut) <= reach ? edge : cut;
}

Grid regular_grid(const Stretch& stretch, FrameRate rate, Time step, const Rhythm& rhythm) {
  if (step <= rate.time_of(1)) return every_frame(stretch);
  const TimeSpan times = rate.times_of(stretch.frames);
  const int64_t reach = rate.nearest_frame(step) / 2;
  Grid grid;
  for (Time time = times.begin / step * step; time < times.end; time += step) {
    const int64_t cut = rhythm.nearest_gap(rate.nearest_frame(time), reach);
    if (stretch.frames.contains(cut)) grid.push_back(cut);
  }
  std::vector<int64_t> points = stretch.edges;
  points.insert(points.end(), std::ranges::lower_bound(rhythm.cuts(), stretch.frames.begin),
                std::ranges::lower_bound(rhythm.cuts(), stretch.frames.end));
  auto beat = std::ranges::upper_bound(rhythm.beats(), stretch.frames.begin, {}, &FrameSpan::end);
  for (; beat != rhythm.beats().end() && beat->end <= stretch.frames.end; ++beat) {
    const auto next = std::ranges::lower_bound(grid, beat->begin);
    if (next == grid.end() || !beat->contains(*next)) points.push_back(beat->end - 1);
  }
  return with_points(std::move(grid), points);
}

Grid every_frame(const Stretch& stretch) {
  Grid grid(stretch.frames.length() + 1);
  std::iota(grid.begin(), grid.end(), stretch.frames.begin);
  return grid;
}

Grid workable_grid(const Stretch& stretch, FrameRate rate, Time step, const Rhythm& rhythm) {
  Grid grid;
  for (const int divisor : {1, 2, 4}) {
    grid = regular_grid(stretch, rate, step / divisor, rhythm);
    if (Feasibility(stretch, grid).has_edit()) return grid;
  }
  // Searching every frame would cost the scorer far more, and rules this tight leave little to choose.
  return with_points(std::move(grid), Feasibility(stretch, every_frame(stretch)).some_cuts());
}

}  // namespace sav
