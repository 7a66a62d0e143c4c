#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "encoders/whisper/generation_config.h"
#include "encoders/whisper/network.h"
#include "nn/batch_limit.h"

namespace sav {

struct DecodedToken {
  int64_t id = 0;
  float log_probability = 0;         ///< Among the tokens that were allowed.
  float suppressed_probability = 0;  ///< That the model would have written a suppressed token here, as in "[Music]".
  int64_t end = 0;                   ///< The position in the window at which the token has been said.
};

struct SoundWindow {
  std::vector<float> samples;  ///< Mono, at LogMel::kSampleRate, and no more than the network's window.
  std::string language;        ///< One of the model's codes, or empty to have it recognised.
  std::function<bool(const std::vector<DecodedToken>&)> gives_up;  ///< If given, it is asked before each token.
};

struct DecodedWindow {
  std::string language;
  /// Of the likeliest language, even if another was given. A model for English alone has none.
  std::optional<float> language_probability;
  float no_speech_probability = 0;
  /// Segments of text, each between two timestamps. One more timestamp means that the window cut the next one off.
  std::vector<DecodedToken> tokens;
  bool complete = false;  ///< False if decoding was given up, or reached the greatest length.
};

/// Transcribes windows of sound, a batch at a time, always taking the likeliest token that Whisper's rules allow.
class GreedyDecoder {
 public:
  GreedyDecoder(Whisper network, GenerationConfig config);

  [[nodiscard]] const Whisper& network() const { return network_; }
  [[nodiscard]] const GenerationConfig& config() const { return config_; }
  /// How many windows are decoded together.
  [[nodiscard]] int64_t batch() const { return limit_.most(); }

  /// Takes any number of windows.
  std::vector<DecodedWindow> decode(std::span<const SoundWindow> windows);

 private:
  [[nodiscard]] std::vector<DecodedWindow> decode_batch(std::span<const SoundWindow> windows) const;
  /// Settles each window's language, and gives the logits of the first token after the prompt.
  at::Tensor prompt(std::span<const SoundWindow> windows, DecoderCache& cache,
                    std::vector<DecodedWindow>& decoded) const;
  /// `logits` is [batch, vocabulary]. `allowed` [batch, 3] is the least id, the least timestamp and the greatest id.
  [[nodiscard]] std::vector<DecodedToken> choose(const at::Tensor& logits, const at::Tensor& allowed) const;
  [[nodiscard]] at::Tensor on_device(const std::vector<int64_t>& values) const;

  Whisper network_;
  GenerationConfig config_;
  at::Tensor suppressed_;  ///< The ids of the suppressed text.
  at::Tensor forbidden_;   ///< [vocabulary]: true for those, and for special tokens other than the end.
  at::Tensor ids_;         ///< [vocabulary], counting up.
  BatchLimit limit_;
};

}  // namespace sav
