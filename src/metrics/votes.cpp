#include "metrics/votes.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "metrics/mean.h"

namespace sav {
namespace {

/// How two people's answers coincide: exo, ego or cannot tell.
struct PairTally {
  std::array<double, 3> first{}, second{};
  double same = 0, total = 0;

  void add(std::optional<View> a, std::optional<View> b) {
    ++first[a ? static_cast<size_t>(*a) : 2];
    ++second[b ? static_cast<size_t>(*b) : 2];
    same += a == b ? 1 : 0;
    ++total;
  }

  [[nodiscard]] std::optional<double> kappa() const {
    const double by_chance = (first[0] * second[0] + first[1] * second[1] + first[2] * second[2]) / total;
    return by_chance < total ? std::optional((same - by_chance) / (total - by_chance)) : std::nullopt;
  }
};

}  // namespace

std::optional<View> agreed_view(const Votes& votes, int least) {
  for (const View view : {View::kEgo, View::kExo}) {
    const ptrdiff_t count = std::ranges::count(votes | std::views::values, view);
    if (std::ssize(votes) >= least && 10 * count > 7 * std::ssize(votes)) return view;
  }
  return std::nullopt;
}

std::optional<double> mean_kappa(std::span<const Votes> questions) {
  std::map<std::pair<std::string_view, std::string_view>, PairTally> pairs;
  for (const Votes& votes : questions) {
    for (auto a = votes.begin(); a != votes.end(); ++a) {
      for (auto b = std::next(a); b != votes.end(); ++b) pairs[{a->first, b->first}].add(a->second, b->second);
    }
  }
  Mean mean;
  for (const PairTally& pair : pairs | std::views::values) mean.add(pair.kappa());
  return mean.value();
}

}  // namespace sav
