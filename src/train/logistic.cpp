#include "train/logistic.h"

#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <set>

#include <ATen/ATen.h>

#include "core/interrupt.h"
#include "nn/values.h"

namespace sav {
namespace {

constexpr int kMaxNewtonSteps = 100;
constexpr double kSettledStep = 1e-7;

template <class T>
std::vector<T> rows_of(const std::vector<T>& values, const std::vector<int64_t>& rows) {
  std::vector<T> chosen;
  chosen.reserve(rows.size());
  for (const int64_t row : rows) chosen.push_back(values[row]);
  return chosen;
}

}  // namespace

LinearHead fit_logistic(const at::Tensor& inputs, const std::vector<View>& views, double penalty,
                        const std::vector<double>& row_weights) {
  const int64_t rows = inputs.size(0);
  const int64_t width = inputs.size(1);
  std::vector<double> is_ego(rows);
  std::ranges::transform(views, is_ego.begin(), [](View view) { return view == View::kEgo; });
  const at::Tensor target = at::tensor(is_ego, at::kDouble);
  const at::Tensor importance = row_weights.empty()
                                    ? target / (2 * target.mean()) + (1 - target) / (2 - 2 * target.mean())
                                    : at::tensor(row_weights, at::kDouble);

  // The last column is the bias, which is not penalised.
  const at::Tensor design = at::constant_pad_nd(inputs.to(at::kDouble), {0, 1}, 1);
  const at::Tensor penalties = at::constant_pad_nd(at::full({width}, penalty, at::kDouble), {0, 1}, 0);
  const auto loss = [&](const at::Tensor& weights) {
    const at::Tensor logits = design.mv(weights);
    return (importance.dot(at::softplus(logits) - target * logits) + penalties.dot(weights.square()) / 2)
        .item<double>();
  };

  at::Tensor weights = at::zeros({width + 1}, at::kDouble);
  for (int i = 0; i < kMaxNewtonSteps; ++i) {
    throw_if_interrupted();
    const at::Tensor p_ego = design.mv(weights).sigmoid();
    const at::Tensor gradient = design.t().mv(importance * (p_ego - target)) + penalties * weights;
    const at::Tensor hessian = (design.t() * (importance * p_ego * (1 - p_ego))).mm(design) + penalties.diag();
    at::Tensor step = at::linalg_solve(hessian, gradient);
    const auto settled = [&] { return step.abs().max().item<double>() < kSettledStep; };
    for (const double before = loss(weights); !settled() && loss(weights - step) > before;) step /= 2;
    weights -= step;
    if (settled()) break;
  }
  weights = weights.to(at::kFloat);
  return {weights.narrow(0, 0, width), weights.narrow(0, width, 1)};
}

std::vector<int> assign_folds(const std::vector<View>& views, const std::vector<std::string>& groups, int folds,
                              uint64_t seed) {
  using Counts = std::array<int64_t, 2>;  // By view.
  struct Group {
    uint64_t draw = 0;
    Counts counts{};
    std::vector<size_t> rows;
  };
  std::map<std::string, Group> by_name;
  for (size_t row = 0; row < views.size(); ++row) {
    Group& group = by_name[groups[row]];
    ++group.counts[static_cast<int>(views[row])];
    group.rows.push_back(row);
  }
  std::mt19937_64 random(seed);
  std::vector<Group> ordered;
  for (auto& [name, group] : by_name) {
    group.draw = random();
    ordered.push_back(std::move(group));
  }
  // Large groups first, so that the small ones can even the folds out.
  std::ranges::sort(ordered, std::greater{},
                    [](const Group& group) { return std::pair(group.rows.size(), group.draw); });

  std::vector<Counts> held(folds);
  std::vector<int> fold_of_row(views.size());
  for (const Group& group : ordered) {
    const auto emptiest = std::ranges::min_element(
        held, {}, [&](const Counts& fold) { return fold[0] * group.counts[0] + fold[1] * group.counts[1]; });
    for (const int view : {0, 1}) (*emptiest)[view] += group.counts[view];
    for (const size_t row : group.rows) fold_of_row[row] = static_cast<int>(emptiest - held.begin());
  }
  return fold_of_row;
}

std::vector<Prediction> cross_validate(const at::Tensor& inputs, const std::vector<View>& views,
                                       const std::vector<int>& folds, double penalty) {
  std::vector<Prediction> predictions(views.size());
  for (const int fold : std::set(folds.begin(), folds.end())) {
    std::vector<int64_t> seen;
    std::vector<int64_t> unseen;
    for (int64_t row = 0; row < std::ssize(folds); ++row) (folds[row] == fold ? unseen : seen).push_back(row);
    const std::vector<View> seen_views = rows_of(views, seen);
    if (std::set(seen_views.begin(), seen_views.end()).size() < 2) return {};
    const LinearHead head = fit_logistic(inputs.index_select(0, at::tensor(seen)), seen_views, penalty);
    const std::vector<Prediction> made =
        predict(head, inputs.index_select(0, at::tensor(unseen)), rows_of(views, unseen));
    for (size_t i = 0; i < made.size(); ++i) predictions[unseen[i]] = made[i];
  }
  return predictions;
}

std::vector<Prediction> predict(const LinearHead& head, const at::Tensor& inputs, const std::vector<View>& views) {
  const std::vector<float> p_ego = to_values(head.logits(inputs).sigmoid());
  std::vector<Prediction> predictions(views.size());
  for (size_t row = 0; row < views.size(); ++row) predictions[row] = {views[row], p_ego[row]};
  return predictions;
}

}  // namespace sav
