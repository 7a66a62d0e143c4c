#pragma once

#include <optional>
#include <span>

namespace sav {

struct RankCorrelation {
  double tau = 0;  ///< Kendall's tau-b.
  double rho = 0;  ///< Spearman's, with tied values at their mean rank.
};

/// The two series must be equally long. The result is undefined if either is constant.
std::optional<RankCorrelation> rank_correlation(std::span<const double> first, std::span<const double> second);

}  // namespace sav
