#include "encoders/whisper/log_mel.h"

#include <cmath>

#include <ATen/ATen.h>

namespace sav {
namespace {

constexpr int64_t kFftSize = 400;

/// Triangles of equal area, evenly spaced on Slaney's mel scale, which is linear up to 1 kHz and logarithmic above.
at::Tensor mel_filters(int64_t bands) {
  constexpr double kKneeHz = 1000, kKneeMel = 15, kTopHz = LogMel::kSampleRate / 2.0;
  const double log_step = std::log(6.4) / 27;
  const at::Tensor mels = at::linspace(0, kKneeMel + std::log(kTopHz / kKneeHz) / log_step, bands + 2, at::kDouble);
  const at::Tensor corners =
      at::where(mels < kKneeMel, mels * (kKneeHz / kKneeMel), kKneeHz * ((mels - kKneeMel) * log_step).exp());
  const at::Tensor low = corners.narrow(0, 0, bands), peak = corners.narrow(0, 1, bands),
                   high = corners.narrow(0, 2, bands);
  const at::Tensor hertz = at::linspace(0, kTopHz, kFftSize / 2 + 1, at::kDouble).unsqueeze(1);
  return at::minimum((hertz - low) / (peak - low), (high - hertz) / (high - peak)).relu() * 2 / (high - low);
}

}  // namespace

LogMel::LogMel(int64_t bands, c10::Device device)
    : window_(at::hann_window(kFftSize).to(device)), filters_(mel_filters(bands).to(device, at::kFloat)) {}

at::Tensor LogMel::operator()(const at::Tensor& samples) const {
  constexpr double kRangeBels = 8;
  const at::Tensor frames = at::reflection_pad1d(samples, {kFftSize / 2, kFftSize / 2})
                                .unfold(1, kFftSize, kHop)
                                .narrow(1, 0, samples.size(1) / kHop);
  const at::Tensor parts = at::view_as_real(at::fft_rfft(frames * window_)).square();
  const at::Tensor bels = at::matmul(parts.select(3, 0) + parts.select(3, 1), filters_).clamp_min_(1e-10).log10_();
  return at::maximum(bels, bels.amax({1, 2}, /*keepdim=*/true) - kRangeBels).add_(4).div_(4);
}

}  // namespace sav
