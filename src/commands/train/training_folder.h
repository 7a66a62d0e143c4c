#pragma once

#include <vector>

#include "commands/common/run_context.h"
#include "core/output_set.h"
#include "models/stored_model.h"
#include "sav/train.h"
#include "train/loop.h"

namespace sav {

inline constexpr const char* kAgreementFile = "agreement.json";

/// The part of the settings that a resumed run must share: the groups "train" and `group`. `data` stands for all else
/// that the run depends on.
nlohmann::json run_identity(const Settings& settings, const std::string& group, const nlohmann::json& data);

/// A model's folder while it trains.
class TrainingFolder {
 public:
  /// Whether the model is trained in steps, from which a run can go on, or is fitted at once.
  enum class Kind : uint8_t { kResumable, kFitted };

  /// Refuses a folder in which another run is training, or that holds one of `inputs` under a name that training
  /// writes. An input may be a model's folder. Without `run.force`, refuses any such name outside a run to resume.
  TrainingFolder(const fs::path& folder, const RunOptions& run, const std::vector<fs::path>& inputs,
                 Kind kind = Kind::kResumable);

  /// All that any kind of training writes in `folder`.
  static std::vector<fs::path> files_in(const fs::path& folder);
  /// Whether a folder in `parent` holds a run to resume.
  static bool has_runs_below(const fs::path& parent);

  [[nodiscard]] const fs::path& path() const { return folder_; }
  [[nodiscard]] Ranks& ranks() const { return ranks_of(run_); }
  [[nodiscard]] uint64_t seed() const { return run_.seed; }

  /// Whether train() would go on from a checkpoint.
  [[nodiscard]] bool will_resume() const;

  /// `loop` with this run's seed and checkpoint. It is resumed only with the same `identity`.
  [[nodiscard]] LoopOptions resumable(LoopOptions loop, const nlohmann::json& identity) const;

  /// Removes the files that training writes.
  void clear() const;

  /// Comes before this run's first write, and train() calls it. Refuses what has appeared in the folder meanwhile.
  /// With `run.force`, removes an earlier run's files, apart from its model.
  void prepare_to_write() const;

  /// Writes the model, and its measurements beside it.
  void write_measured(const StoredModel& model) const;

  /// Trains, or resumes. The best weights go into the folder as part of `stored`, by way of `store`.
  TrainingResult train(const TrainingTask& task, const LoopOptions& loop, StoredModel stored,
                       const std::function<void(TensorMap&)>& store) const;

 private:
  fs::path folder_;
  RunOptions run_;
  OutputSet reserved_;
};

}  // namespace sav
