#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "features/analyzed_shoot.h"
#include "samples/view_query.h"

namespace sav {

/// What a switch model is shown. Training, evaluation and editing all build its input from these.
struct SampleOptions {
  Time frames_span = std::chrono::seconds(8);
  Time narration_span = std::chrono::seconds(32);
  Time ahead = std::chrono::seconds(2);  ///< The length of the choice.
  int past_rows = 8;                     ///< The budget of past narration, in sentences or in tokens.
  int next_rows = 1;
  bool frames = true, past_words = true, next_words = true, views = true;
  bool candidates = false;  ///< A selector sees them; a detector does not.
  bool frame_time = true;

  [[nodiscard]] Time memory() const { return std::max(frames_span, narration_span); }
  /// The size of the time embedding, whose row 0 means no time.
  [[nodiscard]] int64_t time_rows() const;
};

/// The inputs of a sample, in their order.
enum class Input { kClass, kPastFrames, kPastWords, kNextWords, kEgoFrames, kExoFrames };

inline constexpr std::array<const char*, 6> kInputNames{"class",      "past_frames", "past_words",
                                                        "next_words", "ego_frames",  "exo_frames"};

constexpr bool is_text(Input input) { return input == Input::kPastWords || input == Input::kNextWords; }

/// One position of the model's input. For `view` and `time`, 0 means none.
struct Token {
  Input input = Input::kClass;
  at::Tensor rows;  ///< The features are row `row` of this.
  int64_t row = 0;
  int view = 0;  ///< 1 + View.
  int time = 0;  ///< 1 + quarter seconds since the first past narration began.
  /// Each input has positions of its own, which end with its newest token however short the history is.
  int position = 0;
  Time age{};  ///< How long before the query it ended; zero for what lies ahead.
};

/// [CLS], past frames, past narrations, the next narration and the candidates. It passes on nothing after the query's
/// time but the next narration and, for a selector, the candidates' frames.
std::vector<Token> build_sample(const AnalyzedShoot& analyzed, const ViewQuery& query, const SampleOptions& options);

/// Samples as tensors. Tokens are packed without padding: every sample's [CLS], then all past frames, and so on.
///   past_frames, past_words and so on [rows, width], half: the input's features; absent if it has none
///   view, time, position [tokens]
///   slot [tokens]: the token's place in the right-padded [batch, length], which only attention needs
///   token, age_ms [batch, length]; present [batch, length], bool
///   dropout_keys [tokens]: with a seed for each sample, a random number of 32 bits that depends on no other sample
TensorMap collate(const std::vector<std::vector<Token>>& samples, std::span<const uint64_t> seeds = {});

}  // namespace sav
