#include "encoders/whisper/network.h"

#include <cmath>

#include <ATen/ATen.h>

#include "core/fail.h"
#include "core/interrupt.h"
#include "nn/transfer.h"
#include "nn/x86/half_attention.h"

namespace sav {
namespace {

constexpr int64_t kKernel = 3;

/// Each step's neighbourhood side by side, which makes a convolution a linear layer. [batch, steps, channels] becomes
/// [batch, steps / stride, kKernel * channels].
at::Tensor neighbourhoods(const at::Tensor& steps, int64_t stride) {
  return at::constant_pad_nd(steps, {0, 0, 1, 1}).unfold(1, kKernel, stride).transpose(2, 3).flatten(2).contiguous();
}

/// For one scaled query a head, [batch, heads, head width], among [batch, heads, length, head width]. The fused kernels
/// are no faster on one query, and cuDNN's would be planned anew for each length.
at::Tensor attend_once(const at::Tensor& query, const at::Tensor& keys, const at::Tensor& values) {
  if (keys.scalar_type() == at::kHalf) return attend_among_halves(query, keys, values);
  const at::Tensor scores = at::bmm(query.reshape({-1, 1, query.size(2)}), keys.flatten(0, 1).transpose(1, 2));
  return at::bmm(scores.softmax(2), values.flatten(0, 1)).view({query.size(0), -1});
}

}  // namespace

void DecoderCache::remove(int64_t row) {
  const int64_t last = sound.size(2) - 1;
  if (row != last) {
    sound.select(2, row).copy_(sound.select(2, last));
    const at::Tensor used = text.narrow(4, 0, length);
    used.select(2, row).copy_(used.select(2, last));
  }
  sound = sound.narrow(2, 0, last);
  text = text.narrow(2, 0, last);
}

at::Tensor DecoderCache::attention(int64_t row, const std::vector<AttentionHead>& heads) const {
  std::vector<at::Tensor> queries, keys;
  for (const auto& [layer, head] : heads) {
    queries.push_back(text[layer][2][row][head].narrow(0, 0, length));
    keys.push_back(sound[layer][0][row][head]);
  }
  return at::bmm(at::stack(queries).to(at::kFloat), at::stack(keys).to(at::kFloat).transpose(1, 2)).softmax(2);
}

class Whisper::Loader {
 public:
  Loader(const ModelConfig& config, const Weights& weights, const Compute& on)
      : compute(on), whole_(weights), model_(weights / "model") {
    config.require("model_type", "whisper");
    config.require("activation_function", "gelu");
    config.require("scale_embedding", false);
    width = config.size("d_model");
    for (const char* key : {"encoder_attention_heads", "decoder_attention_heads"}) {
      if (width % config.size(key) == 0) continue;
      fail("{}: {} in config.json does not divide d_model; download the model again", weights.source(), key);
    }
  }

  [[nodiscard]] at::Tensor table(const std::string& name, int64_t rows) const {
    return model_.get(name + ".weight", {rows, width}).to(compute.device, compute.dtype);
  }

  [[nodiscard]] Norm norm(const std::string& name) const { return Norm::layer(model_ / name, width, 1e-5, compute); }
  [[nodiscard]] FrozenLinear convolution(const std::string& name, int64_t channels) const {
    return {model_.get(name + ".weight", {width, channels, kKernel}).transpose(1, 2).flatten(1),
            model_.get(name + ".bias", {width}), compute};
  }

  /// Several of an attention's projections as one layer. `parts` has a letter for each: q, k or v.
  [[nodiscard]] FrozenLinear projections(const std::string& name, std::string_view parts, double query_scale) const {
    std::vector<at::Tensor> matrices, biases;
    for (const char part : parts) {
      const Weights layer = model_ / fmt::format("{}.{}_proj", name, part);
      const double scale = part == 'q' ? query_scale : 1;
      matrices.push_back(layer.get("weight", {width, width}).to(at::kFloat) * scale);
      biases.push_back(part == 'k' ? at::zeros({width}) : layer.get("bias", {width}).to(at::kFloat) * scale);
    }
    return {at::cat(matrices), at::cat(biases), compute};
  }

  [[nodiscard]] AttentionLayers attention(const std::string& name, std::string_view parts, double query_scale) const {
    return {norm(name + "_layer_norm"), projections(name, parts, query_scale),
            linear(name + ".out_proj", width, width)};
  }

  [[nodiscard]] Mlp mlp(const std::string& layer) const {
    const int64_t hidden = model_.get(layer + "fc1.bias", {-1}).size(0);
    return {norm(layer + "final_layer_norm"), linear(layer + "fc1", hidden, width),
            linear(layer + "fc2", width, hidden)};
  }

  /// Never in bf16, which would round close logits to a tie. A GPU's fast kernels need a round number of rows.
  [[nodiscard]] FrozenLinear output(int64_t vocabulary) const {
    constexpr int64_t kRound = 64;
    const at::Tensor weight = whole_.find("proj_out.weight", {vocabulary, width})
                                  .value_or(model_.get("decoder.embed_tokens.weight", {vocabulary, width}));
    return {compute.device.is_cpu() ? weight : at::constant_pad_nd(weight, {0, 0, 0, kRound - vocabulary % kRound}),
            std::nullopt,
            {compute.device, at::kFloat, compute.int16}};
  }

  Compute compute;
  int64_t width = 0;

 private:
  [[nodiscard]] FrozenLinear linear(const std::string& name, int64_t outputs, int64_t inputs) const {
    return load_linear(model_ / name, outputs, inputs, compute);
  }

  Weights whole_, model_;
};

Whisper::Whisper(const ModelConfig& config, const Weights& weights, const Compute& compute)
    : Whisper(config, Loader(config, weights, compute)) {}

Whisper::Whisper(const ModelConfig& config, const Loader& loader)
    : compute_(loader.compute),
      encoder_heads_(config.size("encoder_attention_heads")),
      decoder_heads_(config.size("decoder_attention_heads")),
      first_convolution_(loader.convolution("encoder.conv1", config.size("num_mel_bins"))),
      second_convolution_(loader.convolution("encoder.conv2", loader.width)),
      log_mel_(config.size("num_mel_bins"), compute_.device),
      sound_positions_(loader.table("encoder.embed_positions", config.size("max_source_positions"))),
      text_positions_(loader.table("decoder.embed_positions", config.size("max_target_positions"))),
      token_embeddings_(loader.table("decoder.embed_tokens", config.size("vocab_size"))),
      encoder_norm_(loader.norm("encoder.layer_norm")),
      decoder_norm_(loader.norm("decoder.layer_norm")),
      output_(loader.output(config.size("vocab_size"))) {
  for (int64_t index = 0; index < config.size("encoder_layers"); ++index) {
    const std::string layer = fmt::format("encoder.layers.{}.", index);
    encoder_.push_back({loader.attention(layer + "self_attn", "qkv", 1), loader.mlp(layer)});
  }
  const double scale = std::sqrt(static_cast<double>(decoder_heads_) / loader.width);
  for (int64_t index = 0; index < config.size("decoder_layers"); ++index) {
    const std::string layer = fmt::format("decoder.layers.{}.", index);
    decoder_.push_back({loader.attention(layer + "self_attn", "qkv", scale),
                        loader.attention(layer + "encoder_attn", "q", scale),
                        loader.projections(layer + "encoder_attn", "kv", 1), loader.mlp(layer)});
  }
}

/// In bf16 a CPU would compile a kernel for each length of text.
at::ScalarType Whisper::cache_dtype() const {
  if (!compute_.device.is_cpu()) return compute_.dtype;
  const bool suits_halves = cpu_has_avx2() && text_positions_.size(1) / decoder_heads_ % 8 == 0;
  return suits_halves && compute_.precision() != "fp32" ? at::kHalf : at::kFloat;
}

int64_t Whisper::cache_bytes() const {
  return std::ssize(decoder_) * (2 * sound_positions_.numel() + 3 * text_positions_.numel()) *
         static_cast<int64_t>(at::elementSize(cache_dtype()));
}

at::Tensor Whisper::encoder_states(const at::Tensor& samples) const {
  at::Tensor states = log_mel_(upload(samples, compute_.device)).to(compute_.dtype);
  states = first_convolution_.gelu(neighbourhoods(states, 1));
  states = second_convolution_.gelu(neighbourhoods(states, 2)).add_(sound_positions_);
  for (const TransformerBlock& block : encoder_) {
    throw_if_interrupted();
    states = block(states, encoder_heads_, /*causal=*/false);
  }
  return encoder_norm_(states);
}

DecoderCache Whisper::encode(const at::Tensor& samples) const {
  const int64_t layers = std::ssize(decoder_), batch = samples.size(0);
  const int64_t head_width = text_positions_.size(1) / decoder_heads_;
  const auto options = at::TensorOptions(cache_dtype()).device(compute_.device);
  DecoderCache cache{at::empty({layers, 2, batch, decoder_heads_, sound_positions_.size(0), head_width}, options),
                     at::empty({layers, 3, batch, decoder_heads_, text_positions_.size(0), head_width}, options)};
  // One window has rows enough for a CPU's full speed, and 16 for a GPU's. More would only take memory.
  const int64_t together = compute_.device.is_cuda() ? 16 : 1;
  for (int64_t first = 0; first < batch; first += together) {
    const at::Tensor states = encoder_states(samples.slice(0, first, first + together));
    for (int64_t layer = 0; layer < layers; ++layer) {
      const at::Tensor key_value = decoder_[layer].sound_key_value(states).unflatten(2, {2, decoder_heads_, -1});
      cache.sound[layer].slice(1, first, first + together).copy_(key_value.permute({2, 0, 3, 1, 4}));
    }
  }
  return cache;
}

at::Tensor Whisper::step(const at::Tensor& ids, DecoderCache& cache) const {
  const int64_t batch = ids.size(0), position = cache.length++;
  at::Tensor states = token_embeddings_.index_select(0, ids).add_(text_positions_[position]);
  for (int64_t layer = 0; layer < std::ssize(decoder_); ++layer) {
    const auto& [self, cross, sound_key_value, mlp] = decoder_[layer];
    const at::Tensor sound = cache.sound[layer], text = cache.text[layer].narrow(3, 0, cache.length);
    const at::Tensor newest = text.select(3, position);  // [3, batch, heads, head width]

    const at::Tensor projected = self.in(self.norm(states)).to(cache_dtype()).view({batch, 3, decoder_heads_, -1});
    newest.narrow(0, 0, 2).copy_(projected.narrow(1, 1, 2).transpose(0, 1));
    states = self.out.add(attend_once(projected.select(1, 0), text[0], text[1]).to(compute_.dtype), states);

    const at::Tensor query = cross.in(cross.norm(states)).to(cache_dtype()).view({batch, decoder_heads_, -1});
    newest[2].copy_(query);
    states = mlp(cross.out.add(attend_once(query, sound[0], sound[1]).to(compute_.dtype), states));
  }
  return output_(decoder_norm_(states).to(at::kFloat)).narrow(1, 0, token_embeddings_.size(0));
}

}  // namespace sav
