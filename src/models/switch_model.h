#pragma once

#include <string>

#include "nn/compute.h"
#include "nn/keyed_dropout.h"
#include "nn/weights.h"
#include "samples/sample.h"

namespace sav {

struct SwitchShape {
  int64_t frame_width = 0;
  int64_t text_width = 0;  ///< 0 for a model that takes no words.
  int64_t time_rows = 0;
  int64_t width = 0, layers = 0, heads = 0, mlp_width = 0;
  /// Each input is projected by weights of its own, not by its modality's. The model then tells the next
  /// sentence from the last one at once, which attention alone would need much data to learn.
  bool own_projections = false;
  /// How much the first head's attention logits fall for each second of a token's age; the last head's fall a sixteenth
  /// as fast. With little data, positions alone do not teach that the latest tokens matter most.
  double recency = 0;
  double dropout = 0;        ///< Of each block's two outputs.
  double input_dropout = 0;  ///< Of the frozen features.
};

/// The paper's model, as detector or as selector: frozen features become tokens, a transformer encoder mixes them, and
/// a small network turns its [CLS] output into two logits.
class SwitchModel {
 public:
  /// With new, random weights.
  SwitchModel(const SwitchShape& shape, const Compute& compute, uint64_t seed);
  /// From what store() wrote, which also gives the widths of the features in `shape`.
  SwitchModel(const Weights& model, const SwitchShape& shape, const Compute& compute);

  static bool reads_words(const Weights& model);

  [[nodiscard]] const SwitchShape& shape() const { return shape_; }
  [[nodiscard]] const Compute& compute() const { return compute_; }
  /// What training changes; fp32, on the model's device.
  [[nodiscard]] const TensorMap& parameters() const { return parameters_; }
  void store(TensorMap& model) const;

  /// From now on each feature is shifted and scaled by its statistics in `batch`. Frozen features share a large common
  /// part, which a short training would mostly spend on unlearning.
  void standardize_by(const TensorMap& batch);

  /// `batch` is from collate(), on any device. Gives [batch, 2] in fp32, indexed by View. Matrix products run in the
  /// model's precision, and everything else in fp32. Dropout applies if the batch was collated with seeds.
  [[nodiscard]] at::Tensor logits(const TensorMap& batch) const;
  /// `options` without the inputs that this model has no weights for.
  [[nodiscard]] SampleOptions usable_inputs(SampleOptions options) const;
  /// P(ego) for each query, without gradients.
  [[nodiscard]] std::vector<float> p_ego(const AnalyzedShoot& analyzed, std::span<const ViewQuery> queries,
                                         const SampleOptions& options) const;

 private:
  [[nodiscard]] at::Tensor embed(const TensorMap& batch) const;
  [[nodiscard]] at::Tensor attention_bias(const TensorMap& batch) const;
  [[nodiscard]] at::Tensor block(int64_t layer, const at::Tensor& states, const TensorMap& batch) const;
  [[nodiscard]] at::Tensor linear(const std::string& name, const at::Tensor& input) const;
  [[nodiscard]] at::Tensor normalize(const std::string& name, const at::Tensor& states) const;

  SwitchShape shape_;
  Compute compute_;
  TensorMap parameters_;
  TensorMap statistics_;
  KeyedDropout dropout_, input_dropout_;
};

}  // namespace sav
