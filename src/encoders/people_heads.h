#pragma once

#include <string>

#include "nn/weights.h"

namespace sav {

/// Small heads on a frame encoder's tokens that find the people in a picture. scripts/starter/people.py fits them.
class PeopleHeads {
 public:
  /// `weights` is a model's part "people".
  explicit PeopleHeads(const Weights& weights);

  /// Changes with the weights.
  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] PeopleHeads on(c10::Device device) const;
  /// `tokens` [frames, 1 + rows * columns, width] in fp32, [CLS] first, to [frames, kPeopleColumns].
  [[nodiscard]] at::Tensor look(const at::Tensor& tokens, int64_t rows, int64_t columns) const;

 private:
  struct Layer {
    at::Tensor weight, bias;
  };

  Layer hidden_, maps_, frame_;
  std::string id_;
};

}  // namespace sav
