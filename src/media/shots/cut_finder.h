#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "sav/time.h"

namespace sav {

enum class CutMethod {
  kContent,   ///< A cut is a score of `threshold` or more.
  kAdaptive,  ///< A cut is a score that stands out from those around it, so a moving camera makes none.
  kGradual,   ///< As kAdaptive, and ShotDetector adds a cut in each dissolve and fade.
};

/// What the content method does with cuts that come sooner than `min_shot`.
enum class FastCuts {
  kMerge,     ///< A run of them becomes one shot.
  kSuppress,  ///< Each is dropped.
};

struct CutOptions {
  CutMethod method = CutMethod::kContent;
  double threshold = 27;  ///< The least score of a cut.
  double ratio = 3;       ///< Adaptive: the least score over the mean of two frames on either side.
  FastCuts fast_cuts = FastCuts::kMerge;
  Time min_shot{};
};

/// Turns the content scores of successive frames into cuts, by the rules of PySceneDetect 0.7.1.
class CutFinder {
 public:
  explicit CutFinder(const CutOptions& options) : options_(options) {}

  void add(Time time, double score);

  /// When the first frame of each later shot is shown. A cut may be listed some time after it was added.
  [[nodiscard]] const std::vector<Time>& cuts() const { return cuts_; }

 private:
  struct Scored {
    Time time{};
    double score = 0;
  };

  void add_adaptive(Time time, double score);
  void add_merging(Time time, bool above);
  void cut_at(Time time);
  [[nodiscard]] bool is_long_enough(Time length) const;

  CutOptions options_;
  std::vector<Time> cuts_;
  bool started_ = false;
  Time shot_begin_{};  ///< What the shortest shot is measured from.
  std::optional<Time> merge_start_;
  std::deque<Scored> window_;
};

}  // namespace sav
