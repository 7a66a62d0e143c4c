#include "samples/splits.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/fail.h"
#include "core/hash.h"
#include "core/text.h"

namespace sav {
namespace {

struct Source {
  std::vector<std::string> keys;
  std::array<int64_t, 2> moments{};  ///< As in ShootSummary.
};

/// Those with samples, in an order that the seed decides.
std::vector<Source> shuffled_sources(const ShootSet& all, uint64_t seed) {
  std::map<std::string, Source> by_draw;
  for (const std::string& key : all.keys) {
    const auto [same_views, switches] = all.summary(key).moments;
    if (same_views + switches == 0) continue;
    Source& source = by_draw[hash_bytes(fmt::format("{} {}", seed, all.source_of(key)))];
    source.keys.push_back(key);
    source.moments = {source.moments[0] + same_views, source.moments[1] + switches};
  }
  std::vector<Source> sources;
  sources.reserve(by_draw.size());
  for (auto& [draw, source] : by_draw) sources.push_back(std::move(source));
  return sources;
}

}  // namespace

Split split_shoots(const ShootSet& all, double validation_share, double test_share, uint64_t seed,
                   const std::string& what) {
  const std::vector<Source> sources = shuffled_sources(all, seed);
  const int64_t count = std::ssize(sources);
  if (count < 2) {
    fail("there {} {} with samples; training needs two or more, since one is held out", count == 1 ? "is" : "are",
         counted(count, all.source ? "source" : what));
  }
  const int64_t validated = std::clamp<int64_t>(std::lround(validation_share * count), 1, count - 1);
  const int64_t tested = std::min<int64_t>(std::lround(test_share * count), count - validated - 1);
  Split split{all.only({}), all.only({}), all.only({})};
  for (int64_t i = 0; i < count; ++i) {
    ShootSet& part = i < validated ? split.validation : (i < count - tested ? split.training : split.test);
    std::ranges::copy(sources[i].keys, std::back_inserter(part.keys));
  }
  return split;
}

Folds split_folds(const ShootSet& all, int64_t folds, uint64_t seed, const std::vector<std::string>& others) {
  std::vector<Source> sources = shuffled_sources(all, seed);
  const int64_t count = std::ssize(sources);
  // Each fold's model needs one source to train on and one to validate on.
  if (folds < 2 || folds > count || count - (count + folds - 1) / folds < 2) {
    fail("{} cannot be made of {} with samples; use from 2 folds to one for each, and leave two or more to train on",
         counted(folds, "fold"), counted(count, all.source ? "source" : "video"));
  }
  std::ranges::stable_sort(sources, std::greater{}, [](const Source& source) { return source.moments[1]; });
  Folds keys(folds);
  for (int64_t i = 0; i < count; ++i) {
    const int64_t place = i % folds;
    keys[i / folds % 2 == 0 ? place : folds - 1 - place].insert(sources[i].keys.begin(), sources[i].keys.end());
  }
  for (std::set<std::string>& fold : keys) add_same_sources(fold, all, others);
  return keys;
}

void add_same_sources(std::set<std::string>& chosen, const ShootSet& shoots,
                      const std::vector<std::string>& candidates) {
  std::set<std::string> sources;
  for (const std::string& key : candidates) {
    if (chosen.contains(key)) sources.insert(shoots.source_of(key));
  }
  for (const std::string& key : candidates) {
    if (sources.contains(shoots.source_of(key))) chosen.insert(key);
  }
}

void require_switches(const ShootSet& videos, const std::filesystem::path& source) {
  if (std::ranges::any_of(videos.keys, [&](const std::string& key) { return videos.summary(key).moments[1] > 0; }))
    return;
  fail_in(source, "has no switch between a close-up and a wide view in its {}; add videos that cut between the two",
          counted(std::ssize(videos.keys), "video"));
}

}  // namespace sav
