#pragma once

#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "sav/evaluation.h"

namespace sav {

/// Equally long rows of cells; the first holds the headings.
using TextRows = std::vector<std::vector<std::string>>;

/// Lays the rows out in columns, the first aligned left and the others right.
std::string aligned(const TextRows& rows);

/// "61.2 (58.0-64.9)", or "undefined".
std::string score_cell(const Score& score, int decimals = 1);

// Both give null for what is absent.
nlohmann::ordered_json value_of(const Score& score);
nlohmann::ordered_json interval_of(const Score& score);

}  // namespace sav
