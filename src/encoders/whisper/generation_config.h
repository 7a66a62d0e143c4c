#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "encoders/model_config.h"
#include "encoders/whisper/network.h"

namespace sav {

/// A Whisper model's special tokens and the limits of its decoding. Text has the ids below `end`, and the timestamps
/// are the last ids.
struct GenerationConfig {
  /// From generation_config.json, which messages call `source`. Every id and head is checked against `model`.
  static GenerationConfig read(const std::string& source, const nlohmann::json& values, const ModelConfig& model);

  int64_t vocabulary = 0;
  int64_t start = 0, end = 0, no_speech = 0, first_timestamp = 0;
  std::optional<int64_t> transcribe;         ///< The task. A model for English alone has none.
  std::map<std::string, int64_t> languages;  ///< By code. A model for English alone has none.
  std::vector<int64_t> suppressed;           ///< Brackets, notes of music and the like, which no one says.
  int64_t latest_first_timestamp = 0;        ///< In positions.
  int64_t max_length = 0;                    ///< In tokens, the prompt included.
  std::vector<AttentionHead> alignment_heads;
};

}  // namespace sav
