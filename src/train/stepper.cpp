#include "train/stepper.h"

#include <algorithm>

#include <ATen/ATen.h>
#include <c10/core/DeviceGuard.h>

#include "core/seeds.h"
#include "nn/transfer.h"

namespace sav {
namespace {

/// Batches that are drawn at once, each on a thread. A GPU's step is shorter than opening a batch's videos.
constexpr size_t kAheadOfCpu = 1, kAheadOfGpu = 4;

}  // namespace

Stepper::Stepper(const TrainingTask& task, const StepOptions& options, Ranks& ranks)
    : task_(task),
      options_(options),
      ranks_(ranks),
      device_(task.parameters().begin()->second.device()),
      optimizer_(
          task.parameters(), options.weight_decay, [&](const std::string& name) { return task.rate_scale(name); },
          options.second_beta),
      limit_(options.micro_batch, "sample", "make the model or its inputs smaller") {}

at::Tensor Stepper::step(int64_t number, double rate) {
  const c10::DeviceGuard guard(device_);
  at::Tensor loss;
  limit_.fit([&](int64_t micro_batch) {
    if (loss.defined()) optimizer_.gradients().zero_();
    loss = optimizer_.gradients().new_zeros({});
    for (const TensorMap& part : take_drawn(number, micro_batch)) {
      const at::Tensor share = task_.loss(part) / options_.batch;
      share.backward();
      loss += share.detach();
    }
  });
  ranks_.sum(optimizer_.gradients());
  ranks_.sum(loss);
  optimizer_.step(rate, options_.clip_norm);
  return loss;
}

std::vector<TensorMap> Stepper::draw(int64_t step, int64_t micro_batch) const {
  std::vector<uint64_t> seeds(options_.batch);
  for (size_t i = 0; i < seeds.size(); ++i) seeds[i] = derived_seed(derived_seed(options_.seed, step), i);
  std::vector<TensorMap> parts;
  for (std::span left = ranks_.share(seeds); !left.empty();) {
    const size_t count = std::min<size_t>(micro_batch, left.size());
    parts.push_back(task_.draw(left.first(count), step));
    for (auto& [name, tensor] : parts.back()) tensor = staged_for(device_, tensor);
    left = left.subspan(count);
  }
  return parts;
}

std::vector<TensorMap> Stepper::take_drawn(int64_t step, int64_t micro_batch) {
  if (!ahead_.empty() && (ahead_.front().step != step || ahead_.front().micro_batch != micro_batch)) ahead_.clear();
  while (ahead_.size() <= (device_.is_cpu() ? kAheadOfCpu : kAheadOfGpu)) {
    const int64_t next = step + std::ssize(ahead_);
    ahead_.push_back({next, micro_batch, std::async(std::launch::async, &Stepper::draw, this, next, micro_batch)});
  }
  std::future<std::vector<TensorMap>> parts = std::move(ahead_.front().parts);
  ahead_.pop_front();
  return parts.get();
}

}  // namespace sav
