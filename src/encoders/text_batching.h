#pragma once

#include <functional>
#include <vector>

#include "encoders/encoder.h"

namespace sav {

/// Is given a sequence's index and its token states, [tokens, width] in fp32.
using SequenceEncoded = std::function<void(size_t, const at::Tensor&)>;

/// Encodes any number of sequences, longest first, in batches of similar length. `on_encoded` is called from one
/// thread at a time.
void encode_sequences(const TextEncoder& encoder, const std::vector<std::vector<int64_t>>& sequences,
                      const SequenceEncoded& on_encoded);

}  // namespace sav
