#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "features/analyzed_shoot.h"
#include "samples/corpus.h"
#include "samples/view_query.h"

namespace sav {

/// A choice whose answer is known.
struct Moment {
  Time time{};
  View target = View::kExo;
  std::optional<View> previous;  ///< The true view before it, which the history given to a model need not match.
  int ego_camera = -1, exo_camera = -1;  ///< The candidates. An edited video has none.

  [[nodiscard]] bool is_switch() const { return previous && *previous != target; }
};

/// An edited video or a take, to learn from or to test on.
struct LabelledShoot {
  AnalyzedShoot analyzed;
  std::vector<Moment> moments;
  /// What was on screen over a span that ends at a moment.
  std::function<std::vector<Showing>(TimeSpan)> history;
  std::string name;  ///< For reports.

  [[nodiscard]] ViewQuery query(const Moment& moment, Time memory) const {
    return {moment.time, history({moment.time - memory, moment.time}), moment.ego_camera, moment.exo_camera};
  }
};

struct ShootSummary {
  std::array<int64_t, 2> moments{};  ///< Same-view, then switch.
  uint64_t fingerprint = 0;          ///< Changes when its labels do.

  static ShootSummary of(const LabelledShoot& labelled);
};

/// Labelled shoots that are loaded when asked for, from any thread, so that their number costs no memory.
struct ShootSet {
  std::vector<std::string> keys;  ///< Each one's identity, by content.
  std::function<std::shared_ptr<const LabelledShoot>(const std::string& key)> load;
  std::function<ShootSummary(const std::string& key)> look_up;  ///< If set, summary() need not load.
  /// If set, names the longer video that a shoot is a clip of. Splits and resamples keep a source together.
  std::function<std::string(const std::string& key)> source;

  [[nodiscard]] ShootSet only(std::vector<std::string> chosen) const {
    return {std::move(chosen), load, look_up, source};
  }
  [[nodiscard]] std::string source_of(const std::string& key) const { return source ? source(key) : key; }
  [[nodiscard]] ShootSummary summary(const std::string& key) const {
    return look_up ? look_up(key) : ShootSummary::of(*load(key));
  }
};

/// Where a take's history comes from. Either way, each instant takes the nearest label.
enum class HistoryRule {
  kEnded,  ///< Labels that end by the moment.
  kPaper,  ///< All labels. The moment's own is then the nearest to its last instants, which leaks the target.
};

/// Which pseudo-label a clip of an edited video takes.
enum class LabelLevel { kShot, kClip };

struct MomentOptions {
  Time stride = std::chrono::seconds(1);
  Time ahead = std::chrono::seconds(2);
  LabelLevel labels = LabelLevel::kShot;
  HistoryRule history = HistoryRule::kEnded;
  /// A regular expression. Edited videos in whose file names it finds the same text are of one source.
  std::string source_pattern;
};

/// A moment at every stride and every change of view, with the view that covers most of the time ahead as its target.
/// The history follows `shown` and the targets follow `truth`; a moment is left out if its own time, or the instant
/// before it, is a card or has no label there.
LabelledShoot label_edited_video(CorpusVideo video, FrameRate rate, const std::vector<LabelledSpan>& shown,
                                 const std::vector<LabelledSpan>& truth, const MomentOptions& options);

/// Which view of a take is best over a span, and the cameras that this was judged on.
struct BestView {
  TimeSpan span;
  View view = View::kExo;
  int ego_camera = 0, exo_camera = 0;
};

/// A moment at every stride of each label.
LabelledShoot label_best_views(AnalyzedShoot analyzed, const std::vector<BestView>& labels,
                               const MomentOptions& options);

/// The camera of one view that a scorer would be asked about over a span; -1 if none rolls.
using CandidateFinder = std::function<int(View, TimeSpan)>;

/// As label_edited_video(), for an edit of a shoot: `shown` is in order on the shoot's clock, without overlaps. A
/// moment is left out unless both kinds of camera roll.
LabelledShoot label_final_edit(AnalyzedShoot analyzed, const std::vector<Showing>& shown,
                               const CandidateFinder& candidate, const MomentOptions& options);

}  // namespace sav
