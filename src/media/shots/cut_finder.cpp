#include "media/shots/cut_finder.h"

namespace sav {
namespace {

constexpr size_t kNeighbours = 2;

}  // namespace

void CutFinder::add(Time time, double score) {
  if (!started_) shot_begin_ = time;
  started_ = true;
  const bool above = score >= options_.threshold;
  if (options_.method != CutMethod::kContent) {
    add_adaptive(time, score);
  } else if (options_.fast_cuts == FastCuts::kMerge) {
    add_merging(time, above);
  } else if (above && is_long_enough(time - shot_begin_)) {
    cut_at(time);
  }
}

void CutFinder::add_adaptive(Time time, double score) {
  window_.push_back({time, score});
  if (window_.size() <= 2 * kNeighbours) return;
  const Scored middle = window_[kNeighbours];
  double around = -middle.score;
  for (const Scored& frame : window_) around += frame.score;
  window_.pop_front();
  const bool stands_out = middle.score >= options_.ratio * around / (2 * kNeighbours);
  // PySceneDetect measures the shot up to the newest frame, not up to the cut.
  if (middle.score >= options_.threshold && stands_out && is_long_enough(time - shot_begin_)) cut_at(middle.time);
}

void CutFinder::add_merging(Time time, bool above) {
  const bool is_after_min_shot = is_long_enough(time - shot_begin_);
  if (above) shot_begin_ = time;
  if (merge_start_) {
    if (above || !is_after_min_shot || !is_long_enough(shot_begin_ - *merge_start_)) return;
    merge_start_.reset();
    cut_at(shot_begin_);
  } else if (above && is_after_min_shot) {
    cut_at(time);
  } else if (above && !cuts_.empty()) {
    merge_start_ = time;
  }
}

void CutFinder::cut_at(Time time) {
  cuts_.push_back(time);
  shot_begin_ = time;
}

bool CutFinder::is_long_enough(Time length) const {
  return length + Time(1) >= options_.min_shot;  // Both ends were rounded to microseconds.
}

}  // namespace sav
