#pragma once

#include <set>

#include "nn/keyed_dropout.h"
#include "nn/weights.h"
#include "sav/view.h"

namespace sav {

struct HighlightShape {
  int64_t input_width = 0;
  int64_t hidden_width = 0;  ///< Of each encoder's first layer, and the decoder's second.
  int64_t width = 0;         ///< Of the shared and of the private feature.
  int64_t head_width = 0;
  int64_t lstm_width = 0;  ///< Of each direction. 0 gives the per-segment detector, which alone has a decoder.
  int64_t sequence = 1;    ///< How many segments the LSTM reads at once.
  std::set<View> views;    ///< The domains that have a private encoder. Any other borrows one.
  double dropout = 0;
};

/// [rows, width] each.
struct DomainEmbedding {
  at::Tensor shared, own;

  [[nodiscard]] at::Tensor joined() const;
};

/// The cross-domain embedding of 2 s segments, and a highlight detector on top. `dropout_keys` [rows] decides the
/// dropout, and is undefined outside training.
class HighlightModel {
 public:
  HighlightModel(const HighlightShape& shape, c10::Device device, uint64_t seed);
  /// With the widths and weights of a stored model.
  static HighlightModel load(const Weights& model, int64_t sequence, c10::Device device);

  /// Copies the encoders and the statistics of a stored model.
  void take_embedding(const Weights& model);
  void store(TensorMap& model) const;
  static bool is_of_head(const std::string& parameter);

  [[nodiscard]] const HighlightShape& shape() const { return shape_; }
  [[nodiscard]] const TensorMap& parameters() const { return parameters_; }

  /// Sets the mean and deviation of each feature from `features` [rows, input_width].
  void standardize_by(const at::Tensor& features);
  /// What the encoders take and the decoder should give, on the model's device.
  [[nodiscard]] at::Tensor standardized(const at::Tensor& features) const;

  [[nodiscard]] DomainEmbedding embed(const at::Tensor& inputs, View view, const at::Tensor& dropout_keys) const;
  [[nodiscard]] at::Tensor decode(const at::Tensor& joined) const;
  /// `joined` [rows, 2 * width] is `sequences` equally long runs of segments. Gives [rows, 2]; 1 is a highlight.
  [[nodiscard]] at::Tensor logits(const at::Tensor& joined, int64_t sequences, const at::Tensor& dropout_keys) const;

  /// P(highlight) for each segment of a video, from its `features` [segments, input_width].
  [[nodiscard]] std::vector<double> scores(const at::Tensor& features, View view) const;

 private:
  [[nodiscard]] at::Tensor linear(const std::string& name, const at::Tensor& input) const;
  [[nodiscard]] at::Tensor context(const at::Tensor& runs) const;

  HighlightShape shape_;
  TensorMap parameters_, statistics_;
  KeyedDropout dropout_;
};

}  // namespace sav
