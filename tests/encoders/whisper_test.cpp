#include <cmath>

#include <c10/core/InferenceMode.h>
#include <fmt/format.h>

#include "encoders/whisper/alignment.h"
#include "encoders/whisper/greedy_decoder.h"
#include "nn/values.h"
#include "support/every_compute.h"
#include "support/matchers.h"

namespace sav {
namespace {

using WhisperOn = testing::EveryCompute;
INSTANTIATE_TEST_SUITE_P(, WhisperOn, testing::kEveryCompute, testing::compute_name);

/// Seeded random weights in the published layout, with windows of 2 s.
struct SmallWhisper {
  static constexpr int64_t kWidth = 64, kBands = 80, kPositions = 100, kLength = 40;
  static constexpr int64_t kEnd = 60, kFirstTimestamp = 68, kVocabulary = kFirstTimestamp + kPositions + 1;
  static constexpr int64_t kSamples = kPositions * Whisper::kSamplesPerPosition;

  SmallWhisper() {
    at::manual_seed(3);
    add("encoder.conv1", {kWidth, kBands, 3});
    add("encoder.conv2", {kWidth, kWidth, 3});
    tensors["model.encoder.embed_positions.weight"] = 0.1 * at::randn({kPositions, kWidth});
    tensors["model.decoder.embed_positions.weight"] = at::randn({kLength, kWidth});
    tensors["model.decoder.embed_tokens.weight"] = 0.5 * at::randn({kVocabulary, kWidth});
    // So that windows end, and at different steps.
    tensors["model.decoder.embed_tokens.weight"][kEnd].mul_(1.5);
    for (const std::string side : {"encoder", "decoder"}) {
      add(side + ".layer_norm", {kWidth});
      for (const char* index : {"0", "1"}) {
        const std::string layer = fmt::format("{}.layers.{}.", side, index);
        for (const char* attention : {"self_attn", "encoder_attn"}) {
          add(layer + attention + "_layer_norm", {kWidth});
          for (const char* part : {".q_proj", ".k_proj", ".v_proj", ".out_proj"}) {
            add(layer + attention + part, {kWidth, kWidth});
          }
        }
        add(layer + "final_layer_norm", {kWidth});
        add(layer + "fc1", {4 * kWidth, kWidth});
        add(layer + "fc2", {kWidth, 4 * kWidth});
      }
    }
  }

  void add(const std::string& name, at::IntArrayRef shape) {
    const at::Tensor noise = at::randn(shape);
    tensors["model." + name + ".weight"] = shape.size() == 1 ? 1 + 0.1 * noise : noise / std::sqrt(noise[0].numel());
    tensors["model." + name + ".bias"] = 0.1 * at::randn({shape[0]});
  }

  [[nodiscard]] Whisper network(const Compute& compute) const { return {config, {"generated", tensors}, compute}; }
  [[nodiscard]] GenerationConfig rules() const { return GenerationConfig::read("generated", generation, config); }

  TensorMap tensors;
  ModelConfig config{"generated",
                     {{"model_type", "whisper"},
                      {"d_model", kWidth},
                      {"num_mel_bins", kBands},
                      {"vocab_size", kVocabulary},
                      {"encoder_layers", 2},
                      {"decoder_layers", 2},
                      {"encoder_attention_heads", 2},
                      {"decoder_attention_heads", 4},
                      {"max_source_positions", kPositions},
                      {"max_target_positions", kLength}}};
  nlohmann::json generation = nlohmann::json::parse(R"({
    "eos_token_id": 60, "decoder_start_token_id": 61, "lang_to_id": {"<|en|>": 62, "<|de|>": 63},
    "task_to_id": {"transcribe": 64}, "no_timestamps_token_id": 67, "max_initial_timestamp_index": 5,
    "suppress_tokens": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 61], "alignment_heads": [[1, 0], [1, 3]]})");
};

/// Tones of different pitches and lengths, over a little noise.
std::vector<SoundWindow> tone_windows(int count) {
  std::vector<SoundWindow> windows;
  for (int i = 0; i < count; ++i) {
    const at::Tensor steps = at::arange(SmallWhisper::kSamples / (1 + i % 4), at::kFloat);
    windows.push_back({to_values(((0.05 + 0.2 * i) * steps).sin() * 0.3 + at::randn_like(steps) * std::pow(0.4, i))});
  }
  return windows;
}

std::vector<int64_t> ids_of(const DecodedWindow& window) {
  std::vector<int64_t> ids;
  ids.reserve(window.tokens.size());
  for (const DecodedToken& token : window.tokens) ids.push_back(token.id);
  return ids;
}

TEST_P(WhisperOn, AShrinkingBatchGivesTheLogitsOfSingleWindowsOnTheCpu) {
  const SmallWhisper model;
  const c10::InferenceMode inference;
  const Whisper network = model.network(GetParam()), reference = model.network({});
  const at::Tensor samples = at::randn({3, SmallWhisper::kSamples}) * at::tensor({1.F, 0.03F, 0.001F}).unsqueeze(1);
  const at::Tensor ids = at::randint(SmallWhisper::kVocabulary, {6, 3}, at::kLong);
  DecoderCache batch = network.encode(samples);
  std::vector<DecoderCache> singles;
  for (const at::Tensor& window : samples.split(1)) singles.push_back(reference.encode(window));
  std::vector<int64_t> rows{0, 1, 2};
  for (int64_t step = 0; step < ids.size(0); ++step) {
    if (step == 3) {
      batch.remove(0);
      rows = {2, 1};
    }
    const at::Tensor logits = network.step(ids[step].index_select(0, at::tensor(rows)).to(GetParam().device), batch);
    for (int64_t row = 0; row < std::ssize(rows); ++row) {
      expect_alike(logits[row], reference.step(ids[step].narrow(0, rows[row], 1), singles[rows[row]])[0]);
    }
  }
  expect_alike(batch.attention(0, {{0, 1}, {1, 3}}), singles[2].attention(0, {{0, 1}, {1, 3}}));
}

TEST_P(WhisperOn, DecodingKeepsTheRulesOfTimestampsAndSuppression) {
  const SmallWhisper model;
  std::vector<SoundWindow> windows = tone_windows(10);
  windows[0].language = "de";
  windows[1].language = "en";
  windows[2].samples.resize(1);
  const std::vector<DecodedWindow> decoded = GreedyDecoder(model.network(GetParam()), model.rules()).decode(windows);
  ASSERT_EQ(decoded.size(), windows.size());
  EXPECT_EQ(decoded[0].language, "de");
  EXPECT_EQ(decoded[1].language, "en");
  for (size_t i = 0; i < decoded.size(); ++i) {
    std::string kinds;
    std::vector<int64_t> times;
    for (const int64_t id : ids_of(decoded[i])) {
      kinds += id >= SmallWhisper::kFirstTimestamp ? 'T' : id >= 10 && id < SmallWhisper::kEnd ? 'w' : '?';
      if (kinds.back() == 'T') times.push_back(id - SmallWhisper::kFirstTimestamp);
    }
    ASSERT_THAT(kinds, ::testing::MatchesRegex("(Tw+T)*(Tw*)?"));
    EXPECT_LE(times.at(0), 5);
    EXPECT_TRUE(std::ranges::is_sorted(times));
    EXPECT_TRUE(std::ranges::is_sorted(decoded[i].tokens, {}, &DecodedToken::end));
    EXPECT_LT(decoded[i].tokens.back().end * Whisper::kSamplesPerPosition, std::ssize(windows[i].samples));
    EXPECT_TRUE(decoded[i].complete || std::ssize(kinds) == SmallWhisper::kLength - 3);
  }
}

TEST_P(WhisperOn, WindowsInABatchAreDecodedAsSingleWindowsOnTheCpu) {
  const SmallWhisper model;
  const std::vector<SoundWindow> windows = tone_windows(10);
  const std::vector<DecodedWindow> batch = GreedyDecoder(model.network(GetParam()), model.rules()).decode(windows);
  GreedyDecoder reference(model.network({}), model.rules());
  int same_start = 0;
  for (size_t i = 0; i < windows.size(); ++i) {
    const DecodedWindow single = reference.decode(std::span(windows).subspan(i, 1)).front();
    same_start += batch[i].language == single.language && batch[i].tokens[0].id == single.tokens[0].id ? 1 : 0;
    // Rounding to bf16 turns close choices, and all that follows from them.
    if (GetParam().dtype == at::kFloat) {
      EXPECT_EQ(ids_of(batch[i]), ids_of(single));
    }
  }
  EXPECT_GE(same_start, 7);
}

TEST(WhisperAlignment, FindsWhereTheAttentionMovesToEachToken) {
  at::manual_seed(4);
  const std::vector<int64_t> begins{0, 10, 18, 60, 75};
  const at::Tensor attention = 0.05 * at::rand({3, 5, 90});
  for (int64_t token = 0; token < 5; ++token) {
    attention.select(1, token).slice(1, begins[token], token < 4 ? begins[token + 1] : 90).add_(1);
  }
  attention.select(1, 4).select(1, 30).add_(50);  // A spike, which the median removes.
  EXPECT_EQ(align_tokens(attention), begins);
  EXPECT_THAT(align_tokens(at::ones({1, 2, 1})), ::testing::ElementsAre(0, 0));
}

TEST(WhisperConfig, AModelForEnglishAloneHasAPromptOfOneToken) {
  SmallWhisper model;
  model.generation["is_multilingual"] = false;
  model.generation["suppress_tokens"] = nullptr;
  model.tensors["model.decoder.embed_tokens.weight"][SmallWhisper::kEnd].zero_();
  const std::vector<DecodedWindow> decoded = GreedyDecoder(model.network({}), model.rules()).decode(tone_windows(1));
  EXPECT_EQ(decoded[0].language, "en");
  EXPECT_EQ(decoded[0].tokens.size(), SmallWhisper::kLength - 1);
}

TEST(WhisperConfig, HeadsThatTheModelLacksGiveWayAndBadTokensAreNamed) {
  SmallWhisper model;
  model.generation["alignment_heads"][1][0] = 20;
  EXPECT_THAT(model.rules().alignment_heads,
              ::testing::AllOf(::testing::SizeIs(4), ::testing::Each(::testing::Field(&AttentionHead::layer, 1))));
  model.generation["suppress_tokens"].push_back(SmallWhisper::kVocabulary);
  EXPECT_THAT([&] { return model.rules(); }, testing::fails_with("generation_config.json", "suppress_tokens"));
}

}  // namespace
}  // namespace sav
