#include "models/kind_classifier.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <ATen/ATen.h>

#include "core/text.h"
#include "models/heads.h"
#include "nn/values.h"

namespace sav {
namespace {

/// As stems_of() in scripts/starter/sentences.py.
std::set<int64_t> stems_of(const std::string& text) {
  constexpr int64_t kBase = 27, kFifthPlace = kBase * kBase * kBase * kBase, kPairHashes = 16'000'057;
  std::set<int64_t> stems;
  int64_t stem = 0, place = 1, before = 0;
  const auto add_pair = [&] {
    stems.insert(kFifthPlace + (std::exchange(before, stem) * kFifthPlace + stem) % kPairHashes);
  };
  for (const char letter : to_lower(text) + ' ') {
    if (letter < 'a' || letter > 'z') {
      if (stem == 0) continue;
      stems.insert(stem);
      add_pair();
      stem = 0;
      place = 1;
    } else if (place < kFifthPlace) {
      stem += (letter - 'a' + 1) * place;
      place *= kBase;
    }
  }
  add_pair();
  return stems;
}

}  // namespace

KindClassifier::KindClassifier(const Weights& weights)
    : weight_(weights.get("weight", {kKinds + 1, -1})),
      bias_(weights.get("bias", {kKinds + 1})),
      stems_(to_values(weights.get("stems", {-1}))),
      stem_weight_(weights.get("stem_weight", {std::ssize(stems_), kKinds + 1})) {}

at::Tensor KindClassifier::stem_logits(const std::string& text) const {
  std::vector<int64_t> rows;
  for (const int64_t stem : stems_of(text)) {
    const auto known = std::ranges::equal_range(stems_, static_cast<float>(stem));
    if (!known.empty()) rows.push_back(known.begin() - stems_.begin());
  }
  return stem_weight_.index_select(0, at::tensor(rows, at::kLong)).sum(0) / std::sqrt(std::max<size_t>(rows.size(), 1));
}

at::Tensor KindClassifier::probabilities(const std::vector<std::string>& texts, const at::Tensor& means) const {
  const at::Tensor logits = at::linear(SentenceClassifier::inputs(means), weight_, bias_);
  for (int64_t row = 0; row < std::ssize(texts); ++row) logits[row] += stem_logits(texts[row]);
  // Steps come in runs, so the two sentences on each side count a little.
  const at::Tensor key_step = logits.select(1, kKinds).unsqueeze(0);
  const at::Tensor around =
      at::avg_pool1d(key_step, 5, /*stride=*/1, /*padding=*/2, /*ceil_mode=*/false, /*count_include_pad=*/false);
  return at::cat({logits.slice(1, 0, kKinds).softmax(1), key_step.lerp(around, 0.2).sigmoid().t()}, 1);
}

}  // namespace sav
