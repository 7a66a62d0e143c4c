#pragma once

#include <CLI/CLI.hpp>

#include "sav/select.h"

namespace sav {

// The groups of sav-select's options, some of which sav-summarize has too.

inline constexpr const char* kOutputGroup = "Output";
inline constexpr const char* kStoryGroup = "What is kept";

void add_footage_options(CLI::App& app, Sources& sources);
void add_narration_options(CLI::App& app, NarrationOptions& narration);
CLI::Option* add_keep_option(CLI::App& app, const std::function<void(Keep)>& store);
void add_story_options(CLI::App& app, StoryOptions& story);
void add_framing_options(CLI::App& app, FramingOptions& framing);
void add_output_options(CLI::App& app, Outputs& outputs);

}  // namespace sav
