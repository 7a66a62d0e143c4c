#pragma once

#include <optional>
#include <span>
#include <vector>

#include "commands/common/run_context.h"
#include "commands/select/framer.h"
#include "narration/narration.h"

namespace sav {

/// Edits with one model: its scorer, and the search that suits it.
class ShotChooser {
 public:
  /// Refuses a model that cannot edit.
  ShotChooser(const StoredModel& model, const RunContext& context);

  [[nodiscard]] bool uses_narration() const { return scorers_.uses_narration(); }
  /// A learned model keeps to the pace that it learned. The words, beats and likeness of `request` are filled in here.
  [[nodiscard]] std::vector<Shot> choose(const AnalyzedShoot& analyzed, const Narration& narration,
                                         const Framer& framer, const EditRequest& request) const;

  /// The shots of `decided`, changed only as far as the rules demand, with a camera for those that have none. A
  /// close-up bias opens those to change whose confidence is under 1.
  [[nodiscard]] std::vector<Shot> revise(const AnalyzedShoot& analyzed, const Narration& narration,
                                         const Framer& framer, FrameRate rate, const Rules& rules,
                                         const std::vector<Shot>& decided) const;

  /// Gives cameras to the undecided among `shots`, to suit the others, which stay exactly as they are. A `pace` above 1
  /// makes more cuts.
  [[nodiscard]] std::vector<Shot> fill_in(const AnalyzedShoot& analyzed, const Narration& narration,
                                          const Framer& framer, FrameRate rate, Rules rules,
                                          const std::vector<Shot>& shots, double pace) const;

 private:
  /// Shots whose `camera` is an angle of `framer`. `decided` is one forward pass, and may be empty. Without a `pace`, a
  /// learned style is not kept to.
  [[nodiscard]] std::vector<Shot> direct_pass(const AnalyzedShoot& analyzed, const Narration& narration,
                                              const Framer& framer, EditRequest request, std::span<const Shot> decided,
                                              std::optional<double> pace) const;

  ScorerFactory scorers_;
  DirectorOptions options_;
  std::optional<Style> style_;
};

}  // namespace sav
