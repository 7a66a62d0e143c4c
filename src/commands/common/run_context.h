#pragma once

#include <filesystem>

#include "commands/common/settings.h"
#include "distributed/ranks.h"
#include "models/stored_model.h"

namespace sav {

/// A single process, unless `run` names others.
Ranks& ranks_of(const RunOptions& run);

/// Each rank has its own GPU.
Compute compute_of(const RunOptions& run, const Settings& settings);

/// What a command that analyses footage makes of its RunOptions.
struct RunContext {
  /// `model_settings` and `change` are as for read_settings().
  explicit RunContext(const RunOptions& run, const nlohmann::json& model_settings = nlohmann::json::object(),
                      const SettingsChange& change = {});

  [[nodiscard]] AnalysisContext analysis() const { return {settings.frames, settings.text, compute, cache}; }
  /// For making an edit. Footage is skimmed for the starter alone: a taught model gets the features that it learned
  /// from.
  [[nodiscard]] AnalysisContext analysis_for_edit(const StoredModel& model) const;

  Settings settings;
  Compute compute;
  Cache cache;
};

/// The model in `folder`, or the shipped starter if `folder` is empty.
StoredModel load_model(const std::filesystem::path& folder);

/// As load_model(), and with_starters_words().
StoredModel load_editing_model(const std::filesystem::path& folder);

}  // namespace sav
