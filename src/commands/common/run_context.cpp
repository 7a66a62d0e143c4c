#include "commands/common/run_context.h"

#include "models/starter_parts.h"

namespace sav {

Ranks& ranks_of(const RunOptions& run) {
  static Ranks single_process;  // It never changes.
  return run.ranks != nullptr ? *run.ranks : single_process;
}

Compute compute_of(const RunOptions& run, const Settings& settings) {
  return choose_compute(ranks_of(run).own_device(run.device), settings.precision);
}

RunContext::RunContext(const RunOptions& run, const nlohmann::json& model_settings, const SettingsChange& change)
    : settings(read_settings(run, model_settings, change)),
      compute(compute_of(run, settings)),
      cache(cache_root(run.cache)) {}

AnalysisContext RunContext::analysis_for_edit(const StoredModel& model) const {
  AnalysisContext context = analysis();
  context.frames.skim = settings.skim && model.kind == "starter";
  return context;
}

StoredModel load_model(const std::filesystem::path& folder) {
  return folder.empty() ? shipped_starter() : StoredModel::read(folder);
}

StoredModel load_editing_model(const std::filesystem::path& folder) { return with_starters_words(load_model(folder)); }

}  // namespace sav
