#pragma once

#include <span>
#include <vector>

#include "sav/highlights.h"

namespace sav {

/// The share of a video that its highlights make up.
inline constexpr double kHighlightShare = 0.15;

/// People's highlight scores for each frame of a video. The frames are evenly spread over its length.
struct FrameLabels {
  std::vector<double> scores;               ///< Empty for an unlabelled video.
  std::vector<std::vector<double>> people;  ///< By person and frame. May be empty.
  bool graded = false;                      ///< People gave grades, as in TVSum; otherwise above 0 is a mark.
};

/// The score that stands at 15% of the list when it is sorted downward.
double highlight_threshold(std::span<const double> scores);

/// The frames that reach the threshold, which ties may make over 15%. The lowest score is never a highlight.
std::vector<bool> highlights_of(std::span<const double> scores);

/// The harmonic mean of precision and recall; 0 if the two have nothing in common.
double f1_score(const std::vector<bool>& first, const std::vector<bool>& second);

/// For the pairwise F of graded labels, each person's top 15% count as marked.
LabelAgreement agreement_of(const FrameLabels& labels);

/// Each figure's mean over the videos that have it.
LabelAgreement mean_agreement(std::span<const VideoLabelFacts> videos);

}  // namespace sav
