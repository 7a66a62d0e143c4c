#pragma once

#include <vector>

#include "encoders/model_config.h"
#include "encoders/whisper/log_mel.h"
#include "nn/transformer.h"

namespace sav {

/// One head of the decoder's attention to the sound.
struct AttentionHead {
  int64_t layer = 0, head = 0;
};

/// What Whisper's decoder keeps between steps, for a batch of windows.
struct DecoderCache {
  at::Tensor sound;    ///< [layers, key and value, batch, heads, positions, head width].
  at::Tensor text;     ///< [layers, key, value and query to the sound, batch, heads, most tokens, head width].
  int64_t length = 0;  ///< The tokens so far.

  /// Takes a window out of the batch. The last one moves into its row.
  void remove(int64_t row);
  /// How each token so far attended to the sound: [heads, tokens, positions], in fp32.
  [[nodiscard]] at::Tensor attention(int64_t row, const std::vector<AttentionHead>& heads) const;
};

/// Whisper's frozen encoder and decoder, from weights in the layout of transformers. Call it in inference mode.
class Whisper {
 public:
  /// The encoder gives a position every 20 ms, which is also the step of the timestamp tokens.
  static constexpr int64_t kSamplesPerPosition = 2 * LogMel::kHop;

  Whisper(const ModelConfig& config, const Weights& weights, const Compute& compute);

  [[nodiscard]] const Compute& compute() const { return compute_; }
  [[nodiscard]] int64_t window_samples() const { return sound_positions_.size(0) * kSamplesPerPosition; }
  /// What one window takes in a DecoderCache.
  [[nodiscard]] int64_t cache_bytes() const;

  /// Encodes `samples` [batch, window_samples()], which may be on any device.
  [[nodiscard]] DecoderCache encode(const at::Tensor& samples) const;
  /// Adds a token to each window's text. From `ids` [batch] to the next token's logits [batch, vocabulary], in fp32.
  [[nodiscard]] at::Tensor step(const at::Tensor& ids, DecoderCache& cache) const;

 private:
  /// The attention's scale is folded into both queries.
  struct DecoderBlock {
    AttentionLayers self, cross;
    FrozenLinear sound_key_value;
    Mlp mlp;
  };
  class Loader;

  Whisper(const ModelConfig& config, const Loader& loader);
  /// [batch, positions, width].
  [[nodiscard]] at::Tensor encoder_states(const at::Tensor& samples) const;
  [[nodiscard]] at::ScalarType cache_dtype() const;

  Compute compute_;
  int64_t encoder_heads_, decoder_heads_;
  FrozenLinear first_convolution_, second_convolution_;
  LogMel log_mel_;
  at::Tensor sound_positions_, text_positions_, token_embeddings_;
  Norm encoder_norm_, decoder_norm_;
  FrozenLinear output_;
  std::vector<TransformerBlock> encoder_;
  std::vector<DecoderBlock> decoder_;
};

}  // namespace sav
