#pragma once

#include <memory>
#include <mutex>

#include "encoders/slow_r50.h"
#include "models/heads.h"
#include "nn/batch_limit.h"

namespace sav {

/// The paper's view classifier: Slow-R50 and one linear layer, on the pixels of a short clip.
class VideoClassifier {
 public:
  /// From a stored model that holds() one.
  VideoClassifier(const Weights& model, const Compute& compute);
  /// With the pretrained `encoder`, bare or as its makers saved it, and a new head.
  static VideoClassifier from_pretrained(const Weights& encoder, const Compute& compute, uint64_t seed);

  static bool holds(const Weights& model);
  static bool is_of_head(const std::string& parameter);

  [[nodiscard]] const TensorMap& parameters() const { return parameters_; }
  [[nodiscard]] LinearHead head() const { return {weight_.flatten(), bias_}; }
  /// `pixels` is as for SlowR50. Gives the log-odds of ego, [clips].
  [[nodiscard]] at::Tensor logits(const at::Tensor& pixels) const;
  /// Without gradients. Any number of threads may call it: on a GPU they take turns, with batches that fit.
  [[nodiscard]] std::vector<float> p_ego(const at::Tensor& pixels) const;

  void store(TensorMap& model) const;

 private:
  VideoClassifier(SlowR50 encoder, const Compute& compute);

  struct Inference {
    std::mutex gpu;
    BatchLimit limit{16, "clip", "lower classifier.pixels"};
  };

  std::shared_ptr<Inference> inference_ = std::make_shared<Inference>();
  SlowR50 encoder_;
  at::Tensor weight_, bias_;  ///< [1, width] and [1].
  TensorMap parameters_;
};

}  // namespace sav
