#pragma once

// Tensors as entries of the cache.

#include <optional>
#include <string>
#include <vector>

#include "core/cache.h"
#include "features/encoder_identity.h"
#include "nn/safetensors.h"
#include "sav/time.h"

namespace sav {

/// Where the features of one encoder are kept. `kind` is "frames", "text" or "segments". `details` is what changes the
/// values but not the models that they suit, such as precision and sampling rate.
CacheFolder feature_folder(const Cache& cache, const std::string& kind, const EncoderIdentity& encoder,
                           const nlohmann::json& details);

/// CacheFolder::load(), as views of the mapped entry.
std::optional<TensorMap> load_tensors(const CacheFolder& folder, const std::string& key);

/// [spans, 2], in microseconds.
at::Tensor spans_to_tensor(const std::vector<TimeSpan>& spans);
std::vector<TimeSpan> tensor_to_spans(const at::Tensor& tensor);

}  // namespace sav
