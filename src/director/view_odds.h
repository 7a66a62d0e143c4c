#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "director/path.h"

namespace sav {

/// The scorer's P(ego) with the close-up bias applied, kept away from 0 and 1 so that no one step is decisive.
/// It asks only about steps that have both views, and a scorer without memory only once about each.
class ViewOdds {
 public:
  /// `scorer` and `steps` must outlive this object.
  ViewOdds(Scorer& scorer, const std::vector<Step>& steps, double close_up_bias);

  [[nodiscard]] const Scorer& scorer() const { return scorer_; }
  [[nodiscard]] Query query(int step, std::vector<PastShot> history) const;
  /// The query at `step` of a whole edit.
  [[nodiscard]] Query query_along(const Path& path, int step) const;

  /// P(ego) for queries about one step.
  std::vector<double> at(int step, std::span<const Query> queries);
  /// P(ego) at every step of a whole edit.
  std::vector<double> along(const Path& path);

 private:
  std::vector<double> ask(std::span<const Query> queries);
  std::vector<double> ask_along(const Path& path);

  Scorer& scorer_;
  const std::vector<Step>& steps_;
  double close_up_bias_;
  std::vector<double> by_step_;  ///< Filled only for a scorer without memory.
};

inline double probability_of(View view, double p_ego) { return view == View::kEgo ? p_ego : 1 - p_ego; }

inline double logistic(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

}  // namespace sav
