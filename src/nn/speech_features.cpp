#include "nn/speech_features.h"

#include <ATen/ATen.h>

namespace sav {

at::Tensor SpeechFeatures::sentence_means() const {
  return at::segment_reduce(states.to(at::kFloat), "mean", /*lengths=*/at::tensor(first_rows).diff());
}

}  // namespace sav
