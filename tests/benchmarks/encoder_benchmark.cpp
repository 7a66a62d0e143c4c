// encoder_benchmark DEVICE
// The encoders' speed in each precision, on generated weights of the real models' sizes.

#include <chrono>
#include <functional>
#include <iostream>

#include <ATen/ATen.h>
#include <fmt/format.h>

#include "encoders/frame_encoder.h"
#include "encoders/text_encoder.h"
#include "support/generated_models.h"

namespace sav {
namespace {

/// The best of five, after a warm-up. The encoders return CPU tensors, so a GPU has finished when they do.
double per_second(int64_t items, const std::function<void()>& work) {
  work();
  std::chrono::duration<double> best = std::chrono::hours(1);
  for (int run = 0; run < 5; ++run) {
    const auto started = std::chrono::steady_clock::now();
    work();
    best = std::min<std::chrono::duration<double>>(best, std::chrono::steady_clock::now() - started);
  }
  return items / best.count();
}

double frames_per_second(int64_t width, const Compute& compute) {
  const auto [config, weights] = testing::generate_dinov2(width, width / 64, 12);
  const Dinov2 encoder(config, weights, compute);
  const int64_t frames = compute.device.is_cpu() ? 8 : 64;
  const at::Tensor pixels = at::randint(256, {1 + frames, 126, 224, 3}, at::kByte);
  return per_second(frames, [&] { describe_frames(encoder, pixels); });
}

double tokens_per_second(const Compute& compute) {
  const auto [config, weights] = testing::generate_llama(576, 9, 30, 1536);
  const Llama encoder(config, weights, compute);
  const std::vector sentences(compute.device.is_cpu() ? 32 : 2048, std::vector<int64_t>(16, 1));
  return per_second(16 * std::ssize(sentences),
                    [&] { encode_sequences(encoder, sentences, [](size_t, const at::Tensor&) {}); });
}

}  // namespace
}  // namespace sav

int main(int argc, char** argv) try {
  using namespace sav;
  for (const char* precision : {"fp32", "bf16"}) {
    const Compute compute = choose_compute(argc > 1 ? argv[1] : "auto", precision);
    fmt::print("{} {}: ", compute.device.str(), precision);
    if (compute.device.is_cpu() && compute.dtype == at::kBFloat16 && !cpu_has_bf16()) {
      fmt::print("not run, since this CPU has no bf16 instructions\n");
      continue;
    }
    fmt::print("DINOv2-small {:.1f} frames/s, DINOv2-base {:.1f} frames/s, SmolLM2-135M {:.0f} tokens/s\n",
               frames_per_second(384, compute), frames_per_second(768, compute), tokens_per_second(compute));
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
