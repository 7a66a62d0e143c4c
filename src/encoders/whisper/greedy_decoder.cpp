#include "encoders/whisper/greedy_decoder.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include <ATen/ATen.h>
#include <c10/core/InferenceMode.h>

#include "core/interrupt.h"
#include "encoders/whisper/alignment.h"
#include "nn/values.h"

namespace sav {
namespace {

/// A step of the decoder is bound by reading its weights, which a batch shares. The caches' memory sets the limit.
int64_t windows_at_once(const Whisper& network) {
  const bool has_own_memory = network.compute().device.is_cuda();
  const int64_t most_bytes = has_own_memory ? int64_t{16} << 30 : int64_t{1} << 30;
  return std::clamp<int64_t>(most_bytes / network.cache_bytes(), 1, has_own_memory ? 64 : 8);
}

/// The next token's id is from `first`, and is no timestamp outside [first_timestamp, last].
struct Allowed {
  int64_t first, first_timestamp, last;
};

/// Text comes in segments. Each opens and closes with a timestamp, and time never goes back.
Allowed allowed_after(const std::vector<DecodedToken>& tokens, const GenerationConfig& config) {
  const int64_t zero = config.first_timestamp, last = config.vocabulary - 1;
  if (tokens.empty()) return {zero, zero, zero + config.latest_first_timestamp};
  const auto newest = std::find_if(tokens.rbegin(), tokens.rend(), [&](const auto& token) { return token.id >= zero; });
  if (newest == tokens.rend()) return {0, zero, last};  // Only if the logits are not numbers.
  if (newest != tokens.rbegin()) return {0, newest->id + 1, last};
  const bool opens = tokens.size() == 1 || std::next(newest)->id >= zero;
  return opens ? Allowed{0, zero, zero - 1} : Allowed{config.end, newest->id, last};
}

at::Tensor padded(std::span<const SoundWindow> windows, int64_t samples) {
  at::Tensor batch = at::zeros({std::ssize(windows), samples});
  for (int64_t i = 0; i < std::ssize(windows); ++i) {
    const std::vector<float>& sound = windows[i].samples;
    std::copy_n(sound.begin(), std::min<int64_t>(std::ssize(sound), samples), batch.data_ptr<float>() + i * samples);
  }
  return batch;
}

/// While the decoder reads a token it attends to the sound of the next, so that is where the token ends.
void time_tokens(const at::Tensor& attention, int64_t samples, std::vector<DecodedToken>& tokens) {
  if (tokens.empty()) return;
  const int64_t heard = std::max<int64_t>(samples / Whisper::kSamplesPerPosition, 1);
  const std::vector<int64_t> ends = align_tokens(attention.slice(1, -std::ssize(tokens)).slice(2, 0, heard));
  for (size_t i = 0; i < tokens.size(); ++i) tokens[i].end = ends[i];
}

}  // namespace

GreedyDecoder::GreedyDecoder(Whisper network, GenerationConfig config)
    : network_(std::move(network)),
      config_(std::move(config)),
      ids_(at::arange(config_.vocabulary, at::TensorOptions(at::kLong).device(network_.compute().device))),
      limit_(windows_at_once(network_), "window", "pass a smaller `narration.whisper` model") {
  const at::Tensor listed = on_device(config_.suppressed);
  suppressed_ = listed.masked_select(listed < config_.end);
  forbidden_ = (ids_ > config_.end).logical_and_(ids_ < config_.first_timestamp).index_fill_(0, suppressed_, true);
}

at::Tensor GreedyDecoder::on_device(const std::vector<int64_t>& values) const {
  return at::tensor(values, at::kLong).to(network_.compute().device);
}

std::vector<DecodedWindow> GreedyDecoder::decode(std::span<const SoundWindow> windows) {
  std::vector<DecodedWindow> decoded;
  while (decoded.size() < windows.size()) {
    const std::span left = windows.subspan(decoded.size());
    limit_.fit([&](int64_t most) {
      std::ranges::move(decode_batch(left.first(std::min<size_t>(most, left.size()))), std::back_inserter(decoded));
    });
  }
  return decoded;
}

at::Tensor GreedyDecoder::prompt(std::span<const SoundWindow> windows, DecoderCache& cache,
                                 std::vector<DecodedWindow>& decoded) const {
  const auto give_all = [&](int64_t id) { return network_.step(on_device(std::vector(windows.size(), id)), cache); };
  at::Tensor logits = give_all(config_.start);
  const std::vector<float> no_speech = to_values(logits.softmax(1).select(1, config_.no_speech));
  for (size_t i = 0; i < windows.size(); ++i) decoded[i] = {.language = "en", .no_speech_probability = no_speech[i]};
  if (!config_.transcribe) return logits;

  std::vector<std::string> codes;
  std::vector<int64_t> ids, chosen;
  for (const auto& [code, id] : config_.languages) {
    codes.push_back(code);
    ids.push_back(id);
  }
  const auto [probabilities, likeliest] = logits.index_select(1, on_device(ids)).softmax(1).cpu().max(1);
  for (int64_t i = 0; i < std::ssize(windows); ++i) {
    const bool given = !windows[i].language.empty();
    decoded[i].language = given ? windows[i].language : codes[likeliest[i].item<int64_t>()];
    decoded[i].language_probability = probabilities[i].item<float>();
    chosen.push_back(config_.languages.at(decoded[i].language));
  }
  std::ignore = network_.step(on_device(chosen), cache);
  return give_all(*config_.transcribe);
}

std::vector<DecodedToken> GreedyDecoder::choose(const at::Tensor& logits, const at::Tensor& allowed) const {
  constexpr float kNever = -std::numeric_limits<float>::infinity();
  const int64_t zero = config_.first_timestamp;
  const at::Tensor scores = logits.masked_fill((ids_ < allowed.narrow(1, 0, 1)).logical_or_(forbidden_), kNever);
  const at::Tensor text = scores.slice(1, 0, zero), times = scores.slice(1, zero), time_ids = ids_.slice(0, zero);
  times.masked_fill_((time_ids < allowed.narrow(1, 1, 1)).logical_or_(time_ids > allowed.narrow(1, 2, 1)), kNever);
  // A timestamp's probability is spread over its neighbours, so all of them together compete with the best text.
  text.masked_fill_(times.logsumexp(1, /*keepdim=*/true) > text.amax(1, /*keepdim=*/true), kNever);
  const auto [log_probability, id] = scores.log_softmax(1).max(1);
  const at::Tensor suppressed = logits.softmax(1).index_select(1, suppressed_).sum(1);
  // One copy, since each makes the host wait. Every id is exact in fp32.
  const std::vector<float> rows = to_values(at::stack({id.to(at::kFloat), log_probability, suppressed}, 1));
  std::vector<DecodedToken> tokens;
  for (size_t i = 0; i < rows.size(); i += 3)
    tokens.push_back({static_cast<int64_t>(rows[i]), rows[i + 1], rows[i + 2]});
  return tokens;
}

std::vector<DecodedWindow> GreedyDecoder::decode_batch(std::span<const SoundWindow> windows) const {
  const c10::InferenceMode inference;
  DecoderCache cache = network_.encode(padded(windows, network_.window_samples()));
  std::vector<DecodedWindow> decoded(windows.size());
  at::Tensor logits = prompt(windows, cache, decoded);
  std::vector<size_t> window_in_row(windows.size());
  std::iota(window_in_row.begin(), window_in_row.end(), 0);
  while (true) {
    throw_if_interrupted();
    std::vector<int64_t> allowed;
    for (const size_t window : window_in_row) {
      const auto [first, first_timestamp, last] = allowed_after(decoded[window].tokens, config_);
      allowed.insert(allowed.end(), {first, first_timestamp, last});
    }
    const std::vector<DecodedToken> next = choose(logits, on_device(allowed).view({-1, 3}));
    for (int64_t row = std::ssize(next) - 1; row >= 0; --row) {
      const SoundWindow& sound = windows[window_in_row[row]];
      DecodedWindow& window = decoded[window_in_row[row]];
      window.complete = next[row].id == config_.end;
      if (!window.complete && cache.length < config_.max_length && !(sound.gives_up && sound.gives_up(window.tokens))) {
        window.tokens.push_back(next[row]);
        continue;
      }
      time_tokens(cache.attention(row, config_.alignment_heads), std::ssize(sound.samples), window.tokens);
      cache.remove(row);
      window_in_row[row] = window_in_row.back();
      window_in_row.pop_back();
    }
    if (window_in_row.empty()) return decoded;
    std::vector<int64_t> ids(window_in_row.size());
    for (size_t row = 0; row < ids.size(); ++row) ids[row] = decoded[window_in_row[row]].tokens.back().id;
    logits = network_.step(on_device(ids), cache);
  }
}

}  // namespace sav
