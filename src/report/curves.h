#pragma once

#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

namespace sav {

/// An SVG of a training log's losses and validation scores by step, with the best step marked.
std::string plot_curves(const std::vector<nlohmann::json>& log);

}  // namespace sav
