#pragma once

#include "encoders/model_config.h"
#include "nn/weights.h"

namespace sav::testing {

/// Seeded random weights in a published layout.
struct GeneratedModel {
  ModelConfig config;
  Weights weights;
};

GeneratedModel generate_dinov2(int64_t width, int64_t heads, int64_t layers);

/// With 100 tokens, and three query heads to each key head.
GeneratedModel generate_llama(int64_t width, int64_t heads, int64_t layers, int64_t hidden);

}  // namespace sav::testing
