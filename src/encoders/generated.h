#pragma once

#include "encoders/model_config.h"
#include "encoders/tokenizers/tokenizer.h"
#include "nn/weights.h"

namespace sav {

/// Seeded random weights in a published layout, for tests and trial runs that need no download.
struct GeneratedModel {
  ModelConfig config;
  Weights weights;
};

GeneratedModel generate_dinov2(int64_t width, int64_t heads, int64_t layers);

/// It has a token for each byte, and three query heads to each key head.
GeneratedModel generate_llama(int64_t width, int64_t heads, int64_t layers, int64_t hidden);

/// For generate_llama().
std::unique_ptr<Tokenizer> byte_tokenizer();

}  // namespace sav
