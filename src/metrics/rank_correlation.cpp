#include "metrics/rank_correlation.h"

#include <cmath>
#include <map>
#include <utility>
#include <vector>

namespace sav {
namespace {

/// One series' distinct values.
struct Levels {
  struct Level {
    double count = 0;
    double rank = 0;  ///< Less the mean rank.
    size_t index = 0;
  };

  void rank(double total) {
    double below = 0;
    size_t index = 0;
    for (auto& [value, level] : by_value) {
      level.rank = below + (level.count - total) / 2;
      level.index = index++;
      untied_pairs += below * level.count;
      rank_squares += level.count * level.rank * level.rank;
      below += level.count;
    }
  }

  std::map<double, Level> by_value;
  double untied_pairs = 0, rank_squares = 0;
};

class FenwickTree {
 public:
  explicit FenwickTree(size_t size) : sums_(size + 1) {}

  void add(size_t index, double count) {
    for (size_t i = index + 1; i < sums_.size(); i += i & -i) sums_[i] += count;
  }
  [[nodiscard]] double below(size_t index) const {
    double sum = 0;
    for (size_t i = index; i > 0; i -= i & -i) sum += sums_[i];
    return sum;
  }

 private:
  std::vector<double> sums_;
};

}  // namespace

std::optional<RankCorrelation> rank_correlation(std::span<const double> first, std::span<const double> second) {
  // Frame scores come in long runs, and each run is handled once.
  std::map<std::pair<double, double>, double> cells;
  Levels xs, ys;
  for (size_t begin = 0, end = 0; begin < first.size(); begin = end) {
    for (++end; end < first.size() && first[end] == first[begin] && second[end] == second[begin];) ++end;
    cells[{first[begin], second[begin]}] += end - begin;
    xs.by_value[first[begin]].count += end - begin;
    ys.by_value[second[begin]].count += end - begin;
  }
  if (xs.by_value.size() < 2 || ys.by_value.size() < 2) return std::nullopt;
  xs.rank(first.size());
  ys.rank(first.size());

  FenwickTree earlier(ys.by_value.size());  // The cells of a smaller x, by y.
  double net_concordant = 0, rank_products = 0;
  auto waiting = cells.begin();
  for (const auto& [values, count] : cells) {
    for (; waiting->first.first < values.first; ++waiting) {
      earlier.add(ys.by_value[waiting->first.second].index, waiting->second);
    }
    const Levels::Level& y = ys.by_value[values.second];
    net_concordant += count * (earlier.below(y.index) + earlier.below(y.index + 1) - earlier.below(ys.by_value.size()));
    rank_products += count * xs.by_value[values.first].rank * y.rank;
  }
  return RankCorrelation{net_concordant / std::sqrt(xs.untied_pairs * ys.untied_pairs),
                         rank_products / std::sqrt(xs.rank_squares * ys.rank_squares)};
}

}  // namespace sav
