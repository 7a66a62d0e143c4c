#pragma once

#include <span>
#include <string>

#include "sav/evaluation.h"

namespace sav {

/// For a terminal: a row for each scorer, with the balanced metrics, their intervals and the sample counts.
std::string to_table(std::span<const Evaluation> evaluations);

/// Everything, under `scorers`. The first evaluation's `accuracy`, `auc` and `ap` are top-level keys as well.
/// Values are in percent, and null where undefined.
std::string to_json(std::span<const Evaluation> evaluations);

}  // namespace sav
