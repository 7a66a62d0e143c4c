#include "director/beam_search.h"

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>

namespace sav {
namespace {

/// An edit up to the current step.
struct Hypothesis {
  double score = 0;
  int camera = -1;
  ShotEnds ends;       ///< Of the shot on screen.
  Time began{};        ///< Likewise.
  int cut = -1;        ///< Its latest recorded cut.
  int history = 0;     ///< Index into Beam::histories: all that the scorer remembers of it.
  bool fresh = false;  ///< It has just cut, and that is not recorded yet. Most such hypotheses are dropped at once.
};

struct Beam {
  std::vector<Hypothesis> hypotheses;
  std::vector<std::vector<Showing>> histories;  ///< No two alike.
};

size_t hash_of(const std::vector<Showing>& history) {
  size_t hash = 0;
  for (const Showing& shot : history) {
    hash = (hash * 1'000'003 + shot.camera + 1) * 1'000'003 + shot.span.begin.count();
  }
  return hash;
}

/// Puts the best hypothesis of each camera first, then the best of each shot length. Otherwise a narrow beam fills with
/// edits that differ only long ago, and drops every one that has just paid for a cut. `hypotheses` are best first.
std::vector<Hypothesis> most_varied_first(const std::vector<Hypothesis>& hypotheses, int64_t now) {
  std::set<int> cameras;
  std::set<std::pair<int, int64_t>> shots;
  std::array<std::vector<Hypothesis>, 3> tiers;
  for (const Hypothesis& hypothesis : hypotheses) {
    const bool new_camera = cameras.insert(hypothesis.camera).second;
    const bool new_shot = shots.emplace(hypothesis.camera, std::max(hypothesis.ends.earliest, now)).second;
    tiers[new_camera ? 0 : (new_shot ? 1 : 2)].push_back(hypothesis);
  }
  for (const int tier : {1, 2}) tiers[0].insert(tiers[0].end(), tiers[tier].begin(), tiers[tier].end());
  return tiers[0];
}

class Search {
 public:
  Search(const std::vector<Step>& steps, StepScores& scores, const EditRequest& request, const DirectorOptions& options,
         std::span<const double> bonus)
      : steps_(steps),
        scores_(scores),
        likeness_(request.likeness),
        options_(options),
        bonus_(bonus),
        age_(options.pace, request.rules.min_shot) {}

  Path run() {
    const int last = static_cast<int>(steps_.size()) - 1;
    Beam beam{{Hypothesis{}}, {std::vector<Showing>()}};
    for (int step = 0; step < last; ++step) beam = prune(extend(beam, step), step);
    const std::vector<Hypothesis> whole = extend(beam, last);
    const auto final_score = [&](const Hypothesis& edit) { return edit.score - brevity(edit, steps_[last].time.end); };
    return trace_back(recorded(std::ranges::max(whole, {}, final_score), last));
  }

 private:
  /// Every valid way to show `index`, best first. On a tie, holding a shot comes before cutting.
  std::vector<Hypothesis> extend(const Beam& beam, int index) {
    const Step& step = steps_[index];
    const std::span<const CameraScores> scores = scores_.at(index, beam.histories);
    const auto gain = [&](const Hypothesis& hypothesis, int camera) {
      return step.seconds() *
             (scores[hypothesis.history][step.index_of(camera)].value + (bonus_.empty() ? 0 : bonus_[camera]));
    };
    const auto has_alternative = [&](const Hypothesis& hypothesis) {
      return std::ranges::any_of(step.cameras, [&](int camera) {
        return camera != hypothesis.camera && scores[hypothesis.history][step.index_of(camera)].is_good;
      });
    };

    std::vector<Hypothesis> next;
    for (Hypothesis hypothesis : beam.hypotheses) {
      if (step.opens_stretch || step.frames.begin >= hypothesis.ends.latest) continue;
      hypothesis.score += gain(hypothesis, hypothesis.camera);
      if (has_alternative(hypothesis))
        hypothesis.score -= step.seconds() * age_.fatigue(step.time.begin - hypothesis.began);
      next.push_back(hypothesis);
    }
    const Pace& pace = options_.pace;
    const double cut_cost =
        options_.cut_cost + (step.mid_word ? options_.mid_word_cost : 0) + (step.on_beat ? 0 : pace.off_beat_cost);
    for (const Hypothesis& hypothesis : beam.hypotheses) {
      if (!step.opens_stretch && step.frames.begin < hypothesis.ends.earliest) continue;
      const double cost =
          (step.opens_stretch ? 0 : cut_cost) + (index == 0 ? 0 : brevity(hypothesis, steps_[index - 1].time.end));
      const double like_cost =
          !step.opens_stretch ? pace.like_angle_cost : (has_alternative(hypothesis) ? pace.jump_cost : 0);
      for (int camera = 0; camera < std::ssize(step.shots); ++camera) {
        const std::optional<ShotEnds>& shot = step.shots[camera];
        if (!shot || (camera == hypothesis.camera && !step.opens_stretch)) continue;
        next.push_back({.score = hypothesis.score - cost - like_cost * likeness(hypothesis.camera, camera) +
                                 gain(hypothesis, camera),
                        .camera = camera,
                        .ends = *shot,
                        .began = step.time.begin,
                        .cut = hypothesis.cut,
                        .fresh = true});
      }
    }
    std::ranges::stable_sort(next, std::greater{}, &Hypothesis::score);
    return next;
  }

  [[nodiscard]] double likeness(int before, int after) const {
    if (before == after) return 1;
    return before < 0 || likeness_.empty() ? 0 : likeness_[before][after];
  }

  /// The edit's first shot is often a short look at the place, and is let off.
  [[nodiscard]] double brevity(const Hypothesis& hypothesis, Time end) const {
    return hypothesis.began == steps_.front().time.begin ? 0 : age_.brevity(end - hypothesis.began);
  }

  /// Of two hypotheses that the scorer cannot tell apart, after `step`: whether `a` can go on in every way that `b`
  /// can, and stay ahead.
  [[nodiscard]] bool dominates(const Hypothesis& a, const Hypothesis& b, const Step& step) const {
    if (a.camera != b.camera || a.ends.latest < b.ends.latest) return false;
    if (a.ends.earliest > std::max(b.ends.earliest, step.frames.end)) return false;
    const Time now = step.time.end;
    const double handicap =
        a.began < b.began ? age_.extra_fatigue(b.began - a.began) : brevity(a, now) - brevity(b, now);
    return a.score - handicap >= b.score;
  }

  /// The best of `hypotheses`, which have shown step `shown`, less those that a better one dominates.
  Beam prune(const std::vector<Hypothesis>& hypotheses, int shown) {
    const int64_t now = steps_[shown].frames.end;
    const Time memory = scores_.memory();
    Beam beam;
    std::unordered_multimap<size_t, size_t> kept_by_history;
    for (const Hypothesis& unrecorded : most_varied_first(hypotheses, now)) {
      if (std::ssize(beam.hypotheses) == options_.beam) break;
      Hypothesis hypothesis = recorded(unrecorded, shown);
      std::vector<Showing> history = history_before(shown + 1, memory, cuts_, hypothesis.cut, steps_);
      const size_t hash = hash_of(history);

      hypothesis.history = static_cast<int>(beam.histories.size());
      bool dominated = false;
      for (auto [entry, end] = kept_by_history.equal_range(hash); entry != end && !dominated; ++entry) {
        const Hypothesis& better = beam.hypotheses[entry->second];
        if (beam.histories[better.history] != history) continue;
        hypothesis.history = better.history;
        dominated = dominates(better, hypothesis, steps_[shown]);
      }
      if (dominated) {
        if (unrecorded.fresh) cuts_.pop_back();
        continue;
      }
      if (hypothesis.history == std::ssize(beam.histories)) beam.histories.push_back(std::move(history));
      kept_by_history.emplace(hash, beam.hypotheses.size());
      beam.hypotheses.push_back(hypothesis);
    }
    return beam;
  }

  Hypothesis recorded(Hypothesis hypothesis, int step) {
    if (!hypothesis.fresh) return hypothesis;
    cuts_.push_back({hypothesis.camera, step, hypothesis.cut});
    hypothesis.cut = static_cast<int>(cuts_.size()) - 1;
    hypothesis.fresh = false;
    return hypothesis;
  }

  [[nodiscard]] Path trace_back(const Hypothesis& hypothesis) const {
    Path path;
    for (int index = hypothesis.cut; index >= 0; index = cuts_[index].previous) path.push_back(cuts_[index]);
    std::ranges::reverse(path);
    for (int index = 0; index < std::ssize(path); ++index) path[index].previous = index - 1;
    return path;
  }

  const std::vector<Step>& steps_;
  StepScores& scores_;
  const std::vector<std::vector<double>>& likeness_;
  const DirectorOptions& options_;
  std::span<const double> bonus_;
  ShotAge age_;
  std::vector<Cut> cuts_;  ///< Of every hypothesis that was ever in the beam.
};

}  // namespace

Path beam_search(const std::vector<Step>& steps, StepScores& scores, const EditRequest& request,
                 const DirectorOptions& options, std::span<const double> bonus) {
  return Search(steps, scores, request, options, bonus).run();
}

}  // namespace sav
