#include "media/cut_finder.h"

namespace sav {
namespace {

constexpr size_t kNeighbours = 2;

}  // namespace

void CutFinder::add(Time time, double score) {
  if (!started_) reference_ = time;
  started_ = true;
  const bool above = score >= options_.threshold;
  if (options_.method == CutMethod::kAdaptive) {
    add_adaptive(time, score);
  } else if (options_.fast_cuts == FastCuts::kMerge) {
    add_merging(time, above);
  } else if (above && lasts(time - reference_)) {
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
  // The reference measures the shot up to the newest frame, not up to the cut.
  if (middle.score >= options_.threshold && stands_out && lasts(time - reference_)) cut_at(middle.time);
}

void CutFinder::add_merging(Time time, bool above) {
  const bool rested = lasts(time - reference_);
  if (above) reference_ = time;
  if (merge_start_) {
    if (above || !rested || !lasts(reference_ - *merge_start_)) return;
    merge_start_.reset();
    cut_at(reference_);
  } else if (above && rested) {
    cut_at(time);
  } else if (above && !cuts_.empty()) {
    merge_start_ = time;
  }
}

void CutFinder::cut_at(Time time) {
  cuts_.push_back(time);
  reference_ = time;
}

bool CutFinder::lasts(Time length) const {
  return length + Time(1) >= options_.min_shot;  // Both ends were rounded to microseconds.
}

}  // namespace sav
