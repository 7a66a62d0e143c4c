#pragma once

#include <CLI/CLI.hpp>

#include "sav/select.h"

namespace sav {

// The groups of sav-select's options.

inline constexpr const char* kOutputGroup = "Output";

void add_footage_options(CLI::App& app, Sources& sources);
void add_output_options(CLI::App& app, Outputs& outputs);

}  // namespace sav
