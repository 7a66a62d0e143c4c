#include "nn/weights.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "core/fail.h"
#include "core/files.h"
#include "nn/torch_checkpoint.h"

namespace sav {

Weights::Weights(std::string source, TensorMap tensors)
    : source_(std::move(source)), tensors_(std::make_shared<const TensorMap>(std::move(tensors))) {}

Weights Weights::read(std::string source, const std::vector<std::filesystem::path>& files) {
  TensorMap tensors;
  for (const fs::path& file : files) {
    tensors.merge(extension_of(file) == ".safetensors" ? read_safetensors(file) : read_torch_checkpoint(file));
  }
  return {std::move(source), std::move(tensors)};
}

Weights Weights::operator/(const std::string& scope) const {
  Weights part = *this;
  part.prefix_ += scope + ".";
  return part;
}

at::Tensor Weights::get(const std::string& name, at::IntArrayRef shape) const {
  const std::optional<at::Tensor> tensor = find(name, shape);
  if (!tensor) fail("{}: has no tensor {}{}; check that it is the right kind of model", source_, prefix_, name);
  return *tensor;
}

std::optional<at::Tensor> Weights::find(const std::string& name, at::IntArrayRef shape) const {
  const auto found = tensors_->find(prefix_ + name);
  if (found == tensors_->end()) return std::nullopt;
  const at::IntArrayRef actual = found->second.sizes();
  if (!std::ranges::equal(actual, shape, [](int64_t size, int64_t wanted) { return wanted == -1 || size == wanted; })) {
    fail("{}: tensor {} has the shape {}, not {}; check that its files belong together", source_, found->first,
         actual.vec(), shape.vec());
  }
  return found->second;
}

}  // namespace sav
