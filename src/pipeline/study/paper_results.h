#pragma once

#include <optional>
#include <string>

#include "report/result_table.h"

namespace sav {

/// What the paper reports for a run of this name, on HowTo100M or on Ego-Exo4D.
std::optional<MetricTriple> paper_result(const std::string& run, bool on_takes);

}  // namespace sav
