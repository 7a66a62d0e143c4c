#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "nn/safetensors.h"

namespace sav {

/// A model's tensors by name, or the part of them under a prefix. Cheap to copy.
class Weights {
 public:
  /// `source` names the model in messages.
  Weights(std::string source, TensorMap tensors);
  /// From one file or several shards: safetensors if they are so named, and otherwise PyTorch checkpoints.
  static Weights read(std::string source, const std::vector<std::filesystem::path>& files);

  /// The tensors whose names begin with `scope` and a dot.
  [[nodiscard]] Weights operator/(const std::string& scope) const;

  [[nodiscard]] const std::string& source() const { return source_; }
  [[nodiscard]] bool has(const std::string& name) const { return tensors_->contains(prefix_ + name); }
  /// In its stored type. A missing tensor or another shape is an Error; a size of -1 matches any.
  [[nodiscard]] at::Tensor get(const std::string& name, at::IntArrayRef shape) const;
  [[nodiscard]] std::optional<at::Tensor> find(const std::string& name, at::IntArrayRef shape) const;

 private:
  std::string source_;
  std::shared_ptr<const TensorMap> tensors_;
  std::string prefix_;
};

}  // namespace sav
