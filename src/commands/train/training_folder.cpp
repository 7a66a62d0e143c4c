#include "commands/train/training_folder.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "core/files.h"
#include "core/hash.h"
#include "report/curves.h"

namespace sav {
namespace {

using nlohmann::json;

constexpr const char* kCheckpointFile = "last.safetensors";
constexpr const char* kLogFile = "log.jsonl";
constexpr const char* kCurvesFile = "curves.svg";
constexpr const char* kMeasurementsFile = "measurements.json";

void log_row(const json& row) {
  std::vector<std::string> figures;
  if (row.contains("loss")) figures.push_back(fmt::format("loss {:.3f}", row["loss"].get<double>()));
  const size_t of_training = figures.size();
  if (row.contains("validation_loss")) {
    figures.push_back(fmt::format("validation loss {:.3f}", row["validation_loss"].get<double>()));
  }
  if (row.contains("auc")) figures.push_back(fmt::format("AUC {:.1f}", row["auc"].get<double>()));
  if (row.contains("f_measure")) figures.push_back(fmt::format("validation F {:.1f}", row["f_measure"].get<double>()));
  if (figures.empty()) return;
  spdlog::info("Step {}: {}{}", row["step"].get<int64_t>(), fmt::join(figures, ", "),
               row["best"] == true && row["step"] > 0 && figures.size() > of_training ? " (best)" : "");
}

TrainingResult result_of(const TrainingLog& log) {
  const json& best = *std::find_if(log.rbegin(), log.rend(), [](const json& row) { return row["best"] == true; });
  const auto figure = [&](const char* name) {
    return best.contains(name) ? std::optional(best[name].get<double>()) : std::nullopt;
  };
  return {log.back()["step"], best["step"], figure("accuracy"), figure("auc"), figure("ap")};
}

}  // namespace

json run_identity(const Settings& settings, const std::string& group, const json& data) {
  // A resumed run may change its length, its patience and its micro-batch.
  json identity{settings.stored("train"), settings.stored(group), data};
  for (json& part : identity) {
    if (part.is_object()) part.merge_patch({{"max_steps", nullptr}, {"patience", nullptr}, {"micro_batch", nullptr}});
  }
  return identity;
}

TrainingFolder::TrainingFolder(const fs::path& folder, const RunOptions& run, const std::vector<fs::path>& inputs,
                               Kind kind)
    : folder_(direct_path(folder)), run_(run), reserved_(inputs, run.force) {
  if (!ranks().is_leader()) return;
  reserved_.protect({run.config});
  for (const fs::path& input : inputs) {
    if (!input.empty()) reserved_.protect({input / StoredModel::kFileName});
  }
  std::error_code absent;
  const bool may_replace = run.force || (kind == Kind::kResumable && fs::exists(folder_ / kCheckpointFile, absent));
  for (const fs::path& file : files_in(folder_)) {
    reserved_.reserve(file, may_replace ? IfExists::kResume : IfExists::kRefuse);
  }
  if (kind == Kind::kResumable && will_resume()) reserved_.exempt(folder_ / StoredModel::kFileName);
}

std::vector<fs::path> TrainingFolder::files_in(const fs::path& folder) {
  return {folder / StoredModel::kFileName, folder / kCheckpointFile, folder / kLogFile, folder / kCurvesFile,
          folder / kMeasurementsFile,      folder / kAgreementFile};
}

bool TrainingFolder::has_runs_below(const fs::path& parent) {
  std::error_code absent;
  for (fs::recursive_directory_iterator entry(direct_path(parent), absent), end; entry != end;
       entry.increment(absent)) {
    if (entry->path().filename() == kCheckpointFile) return true;
    if (entry.depth() == 2) entry.disable_recursion_pending();  // A stage of a run may have a folder of its own.
  }
  return false;
}

bool TrainingFolder::will_resume() const { return !run_.force && fs::exists(folder_ / kCheckpointFile); }

LoopOptions TrainingFolder::resumable(LoopOptions loop, const json& identity) const {
  loop.step.seed = run_.seed;
  loop.checkpoint = folder_ / kCheckpointFile;
  loop.identity = hash_bytes(json{run_.seed, identity}.dump(-1, ' ', false, json::error_handler_t::replace));
  return loop;
}

void TrainingFolder::clear() const {
  reserved_.check();
  for (const fs::path& file : files_in(folder_)) fs::remove(file);
}

void TrainingFolder::prepare_to_write() const {
  reserved_.check();
  if (!run_.force || !ranks().is_leader()) return;
  // The earlier model stays until there is a new one. What describes it must not pass for part of this run.
  for (const fs::path& file : files_in(folder_)) {
    if (file.filename() != StoredModel::kFileName) fs::remove(file);
  }
}

void TrainingFolder::write_measured(const StoredModel& model) const {
  StagedFile measurements(folder_ / kMeasurementsFile);
  measurements.append(model.measurements.dump(2) + "\n");
  measurements.flush();
  model.write(folder_);
  measurements.commit();
}

TrainingResult TrainingFolder::train(const TrainingTask& task, const LoopOptions& loop, StoredModel stored,
                                     const std::function<void(TensorMap&)>& store) const {
  prepare_to_write();
  return result_of(sav::train(task, loop, ranks(), [&](const TrainingLog& log) {
    log_row(log.back());
    if (log.back()["best"] == true) {
      store(stored.tensors);
      stored.measurements["validation"] = log.back();
      stored.write(folder_);
    }
    std::string lines;
    for (const json& row : log) lines += row.dump() + "\n";
    write_file(folder_ / kLogFile, lines);
    write_file(folder_ / kCurvesFile, plot_curves(log));
  }));
}

}  // namespace sav
