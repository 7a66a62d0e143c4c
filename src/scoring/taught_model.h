#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "scoring/view_model.h"

namespace sav {

/// The starter plus a trained network's lean. A network mostly learns to repeat the last view, so it is asked what
/// follows a close-up and what follows a wide shot, and its lean is the mean of the two log-odds. That needs no
/// history, so each moment is asked about once, however many edits are tried.
class TaughtModel : public ViewModel {
 public:
  /// The lean counts `weight` times, and is worked out every `stride`.
  TaughtModel(std::shared_ptr<ViewModel> starter, std::shared_ptr<ViewModel> network, double weight, Time stride)
      : starter_(std::move(starter)), network_(std::move(network)), weight_(weight), stride_(stride) {}

  [[nodiscard]] Time memory() const override { return {}; }
  std::vector<float> p_ego(std::span<const ViewQuery> queries) override;
  [[nodiscard]] std::string explain(const ViewQuery& query, View shown) const override;

 private:
  using Key = std::tuple<Time, int, int>;  ///< A multiple of the stride, and the ego and exo cameras.

  [[nodiscard]] Key key_of(const ViewQuery& query) const;

  std::shared_ptr<ViewModel> starter_, network_;
  double weight_;
  Time stride_;
  std::map<Key, double> leans_;  ///< Weighted.
};

}  // namespace sav
