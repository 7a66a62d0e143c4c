#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <nlohmann/json_fwd.hpp>

namespace sav::tokenizers {

/// Byte-pair encoding of single words, over a vocabulary spelled in GPT-2's printable stand-ins for bytes.
class Bpe {
 public:
  /// From the `model` of a tokenizer.json.
  explicit Bpe(const nlohmann::json& model);

  /// Appends the ids of a word of n bytes, in O(n log n).
  void encode(std::string_view word, std::vector<int64_t>& ids) const;

 private:
  struct Merge {
    int32_t rank;  ///< The lowest goes first.
    int32_t id;
  };

  void read_merges(const nlohmann::json& merges);
  [[nodiscard]] std::optional<int32_t> find_token(const std::string& spelling) const;
  [[nodiscard]] const Merge* find_merge(int32_t left, int32_t right) const;
  /// Joins neighbours, lowest rank first and then leftmost first, until no pair has a merge.
  void merge(std::vector<int32_t>& tokens) const;

  std::unordered_map<std::string, int32_t> vocabulary_;
  std::unordered_map<uint64_t, Merge> merges_;             ///< By pair of ids.
  std::array<std::optional<int32_t>, 256> byte_ids_;       ///< SmolLM2 lacks a few bytes, which are then dropped.
  std::array<std::optional<int32_t>, 256> last_byte_ids_;  ///< CLIP marks the end of a word.
  bool whole_words_first_ = false;                         ///< Llama 3 has tokens that its merges would not reach.
};

}  // namespace sav::tokenizers
