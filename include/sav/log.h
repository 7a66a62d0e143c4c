#pragma once

namespace sav {

enum class Verbosity { kSilent, kWarnings, kNews };

/// Prints warnings, information and progress as the tools do. Until it is called they go to spdlog's default logger,
/// which this replaces. Do not call it while a command runs.
void log_to_stderr(Verbosity verbosity = Verbosity::kNews);

}  // namespace sav
