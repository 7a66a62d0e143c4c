#pragma once

#include <set>
#include <string>
#include <vector>

#include "samples/labelled_shoot.h"

namespace sav {

/// Validation chooses the best step and the network's weight. The test shoots are left for sav-eval.
struct Split {
  ShootSet training, validation, test;
};

/// Holds whole sources out: a share for validation, which is at least one, and a share for testing. `what` names a
/// shoot in messages.
Split split_shoots(const ShootSet& all, double validation_share, double test_share, uint64_t seed,
                   const std::string& what);

/// The keys of each fold of a cross-validation.
using Folds = std::vector<std::set<std::string>>;

/// A source stays in one fold, and all folds get about as many switches. A shoot without samples is in none, and
/// neither is one of `others`, unless its source is.
Folds split_folds(const ShootSet& all, int64_t folds, uint64_t seed, const std::vector<std::string>& others = {});

/// Adds to `chosen` the `candidates` that share a source with one of its own. `shoots` knows their sources.
void add_same_sources(std::set<std::string>& chosen, const ShootSet& shoots,
                      const std::vector<std::string>& candidates);

/// Refuses edited videos that never change between a close-up and a wide view.
void require_switches(const ShootSet& videos, const std::filesystem::path& source);

}  // namespace sav
