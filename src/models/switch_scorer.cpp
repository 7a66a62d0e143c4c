#include "models/switch_scorer.h"

#include <c10/core/InferenceMode.h>

#include "core/interrupt.h"
#include "nn/values.h"

namespace sav {
namespace {

/// Bounds the memory of a batch, whether its samples hold 30 tokens or 1,500.
constexpr size_t kBatchTokens = 4096;

}  // namespace

std::vector<float> SwitchScorer::score(std::span<const Query> queries) {
  const c10::InferenceMode inference;
  std::vector<float> p_ego;
  while (p_ego.size() < queries.size()) {
    throw_if_interrupted();
    std::vector<std::vector<Token>> samples;
    for (size_t next = p_ego.size(), tokens = 0; next < queries.size() && tokens < kBatchTokens; ++next) {
      tokens += samples.emplace_back(build_sample(scene_, queries[next], options_)).size();
    }
    const at::Tensor probabilities = model_.logits(collate(samples)).softmax(1);
    std::ranges::copy(to_values(probabilities.select(1, static_cast<int>(View::kEgo))), std::back_inserter(p_ego));
  }
  return p_ego;
}

}  // namespace sav
