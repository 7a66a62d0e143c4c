#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "corpus/scene.h"
#include "director/scorer.h"

namespace sav {

/// Makes a scorer for each scene, which must outlive it.
struct NamedScorer {
  std::string name;
  std::function<std::unique_ptr<Scorer>(const Scene&)> look_at;
};

/// The paper's all-ego, all-exo, random and last-frame.
std::vector<NamedScorer> naive_baselines(uint64_t seed);

}  // namespace sav
