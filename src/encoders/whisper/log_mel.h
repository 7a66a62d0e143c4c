#pragma once

#include <ATen/core/Tensor.h>

namespace sav {

/// Whisper's input: a log-mel spectrogram of mono sound, a frame every 10 ms.
class LogMel {
 public:
  static constexpr int kSampleRate = 16'000;
  static constexpr int64_t kHop = 160;

  LogMel(int64_t bands, c10::Device device);

  /// From [batch, samples] to [batch, samples / kHop, bands], both in fp32 on the device.
  [[nodiscard]] at::Tensor operator()(const at::Tensor& samples) const;

 private:
  at::Tensor window_;   ///< [FFT size].
  at::Tensor filters_;  ///< [frequencies, bands].
};

}  // namespace sav
