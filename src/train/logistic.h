#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "metrics/classification.h"
#include "models/heads.h"

namespace sav {

struct HeadOptions {
  double penalty = 0;  ///< As for fit_logistic().
  int folds = 0;       ///< For the cross-validation that measures a head.
};

/// The log-loss, summed over the rows with both classes weighing the same, plus penalty / 2 times the squared weights,
/// is convex; Newton's method finds its minimum exactly. `inputs` is [rows, width], and both views must occur.
/// `row_weights`, if given, say what each row weighs instead.
LinearHead fit_logistic(const at::Tensor& inputs, const std::vector<View>& views, double penalty,
                        const std::vector<double>& row_weights = {});

/// Each row's fold. A group stays in one fold, and the folds get like numbers of each view.
std::vector<int> assign_folds(const std::vector<View>& views, const std::vector<std::string>& groups, int folds,
                              uint64_t seed);

/// Predicts each row with a head that was fitted without its fold. Empty if some fold holds all the rows of a view.
std::vector<Prediction> cross_validate(const at::Tensor& inputs, const std::vector<View>& views,
                                       const std::vector<int>& folds, double penalty);

std::vector<Prediction> predict(const LinearHead& head, const at::Tensor& inputs, const std::vector<View>& views);

}  // namespace sav
