#pragma once

// A command is a program on PATH and its arguments. No shell reads them.

#include <optional>
#include <string>
#include <vector>

namespace sav {

/// What the command printed, or nothing if it could not start or failed.
std::optional<std::string> output_of(std::vector<std::string> command);

/// Starts the command in a session of its own, so that it outlasts Ctrl-C. A failure is ignored.
void start_detached(std::vector<std::string> command);

}  // namespace sav
