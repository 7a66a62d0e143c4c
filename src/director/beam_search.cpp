#include "director/beam_search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <unordered_map>

namespace sav {
namespace {

/// An edit up to the current step.
struct Partial {
  double score = 0;
  int camera = -1;
  ShotEnds ends;       ///< Of the shot on screen.
  int cut = -1;        ///< Its latest recorded cut.
  int query = 0;       ///< Index into Beam::queries: all that the scorer remembers of it.
  bool fresh = false;  ///< It has just cut, and that is not recorded yet. Most such partials are dropped at once.
};

struct Beam {
  std::vector<Partial> partials;
  std::vector<Query> queries;  ///< No two alike.
};

/// Of two partials that the scorer cannot tell apart: whether every way on from `b` is open to `a` too.
bool can_do_as_much(const Partial& a, const Partial& b, int64_t now) {
  return a.camera == b.camera && a.ends.latest >= b.ends.latest && a.ends.earliest <= std::max(b.ends.earliest, now);
}

size_t hash_of(const std::vector<PastShot>& history) {
  size_t hash = 0;
  for (const PastShot& shot : history) {
    hash = (hash * 1'000'003 + shot.camera + 1) * 1'000'003 + shot.span.begin.count();
  }
  return hash;
}

/// Puts the best partial of each camera first, then the best of each shot length. Otherwise a narrow beam fills with
/// edits that differ only long ago, and drops every one that has just paid for a cut. `partials` are best first.
std::vector<Partial> most_varied_first(const std::vector<Partial>& partials, int64_t now) {
  std::set<int> cameras;
  std::set<std::pair<int, int64_t>> shots;
  std::array<std::vector<Partial>, 3> tiers;
  for (const Partial& partial : partials) {
    const bool new_camera = cameras.insert(partial.camera).second;
    const bool new_shot = shots.emplace(partial.camera, std::max(partial.ends.earliest, now)).second;
    tiers[new_camera ? 0 : (new_shot ? 1 : 2)].push_back(partial);
  }
  for (const int tier : {1, 2}) tiers[0].insert(tiers[0].end(), tiers[tier].begin(), tiers[tier].end());
  return tiers[0];
}

class Search {
 public:
  Search(const std::vector<Step>& steps, ViewOdds& odds, const DirectorOptions& options)
      : steps_(steps), odds_(odds), options_(options) {}

  Path run() {
    const int last = static_cast<int>(steps_.size()) - 1;
    Beam beam{{Partial{}}, {odds_.query(0, {})}};
    for (int step = 0; step < last; ++step) beam = prune(extend(beam, step), step);
    return trace_back(recorded(extend(beam, last).front(), last));
  }

 private:
  /// Every valid way to show `index`, best first. On a tie, holding a shot comes before cutting.
  std::vector<Partial> extend(const Beam& beam, int index) {
    const Step& step = steps_[index];
    const std::vector<double> p_ego = odds_.at(index, beam.queries);
    const auto gain = [&](const Partial& partial, int camera) {
      const Choice& choice = step.choices[camera];
      return step.seconds() * (std::log(probability_of(choice.view, p_ego[partial.query])) + choice.rating.merit);
    };

    std::vector<Partial> next;
    for (Partial partial : beam.partials) {
      if (step.opens_stretch || step.frames.begin >= partial.ends.latest) continue;
      partial.score += gain(partial, partial.camera);
      next.push_back(partial);
    }
    const double cost = step.opens_stretch ? 0 : options_.cut_cost + (step.mid_word ? options_.mid_word_cost : 0);
    for (const Partial& partial : beam.partials) {
      if (!step.opens_stretch && step.frames.begin < partial.ends.earliest) continue;
      for (int camera = 0; camera < std::ssize(step.choices); ++camera) {
        const std::optional<ShotEnds>& shot = step.choices[camera].shot;
        if (!shot || (camera == partial.camera && !step.opens_stretch)) continue;
        next.push_back({.score = partial.score - cost + gain(partial, camera),
                        .camera = camera,
                        .ends = *shot,
                        .cut = partial.cut,
                        .fresh = true});
      }
    }
    std::ranges::stable_sort(next, std::greater{}, &Partial::score);
    return next;
  }

  /// The best of `partials`, which have shown step `shown`, less those that a better one makes pointless.
  Beam prune(const std::vector<Partial>& partials, int shown) {
    const int64_t now = steps_[shown].frames.end;
    const Time memory = odds_.scorer().memory();
    Beam beam;
    std::unordered_multimap<size_t, size_t> kept_by_history;
    for (const Partial& unrecorded : most_varied_first(partials, now)) {
      if (std::ssize(beam.partials) == options_.beam) break;
      Partial partial = recorded(unrecorded, shown);
      std::vector<PastShot> history = history_before(shown + 1, memory, cuts_, partial.cut, steps_);
      const size_t hash = hash_of(history);

      partial.query = static_cast<int>(beam.queries.size());
      bool pointless = false;
      for (auto [entry, end] = kept_by_history.equal_range(hash); entry != end && !pointless; ++entry) {
        const Partial& better = beam.partials[entry->second];
        if (beam.queries[better.query].history != history) continue;
        partial.query = better.query;
        pointless = better.score >= partial.score && can_do_as_much(better, partial, now);
      }
      if (pointless) {
        if (unrecorded.fresh) cuts_.pop_back();
        continue;
      }
      if (partial.query == std::ssize(beam.queries)) beam.queries.push_back(odds_.query(shown + 1, std::move(history)));
      kept_by_history.emplace(hash, beam.partials.size());
      beam.partials.push_back(partial);
    }
    return beam;
  }

  Partial recorded(Partial partial, int step) {
    if (!partial.fresh) return partial;
    cuts_.push_back({partial.camera, step, partial.cut});
    partial.cut = static_cast<int>(cuts_.size()) - 1;
    partial.fresh = false;
    return partial;
  }

  [[nodiscard]] Path trace_back(const Partial& partial) const {
    Path path;
    for (int index = partial.cut; index >= 0; index = cuts_[index].previous) path.push_back(cuts_[index]);
    std::ranges::reverse(path);
    for (int index = 0; index < std::ssize(path); ++index) path[index].previous = index - 1;
    return path;
  }

  const std::vector<Step>& steps_;
  ViewOdds& odds_;
  const DirectorOptions& options_;
  std::vector<Cut> cuts_;  ///< Of every partial that was ever in the beam.
};

}  // namespace

Path beam_search(const std::vector<Step>& steps, ViewOdds& odds, const DirectorOptions& options) {
  return Search(steps, odds, options).run();
}

}  // namespace sav
