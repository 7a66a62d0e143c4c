#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sav {

/// Turns text into a language model's input.
class Tokenizer {
 public:
  virtual ~Tokenizer();

  /// The ids of transformers' `tokenizer(text).input_ids`, with BOS where the model adds one. Never truncates, and may
  /// return none. Safe to call from several threads. Invalid UTF-8 is an Error.
  [[nodiscard]] virtual std::vector<int64_t> encode(std::string_view text) const = 0;
};

/// The local path of one of a model's files, or nothing if the model has no such file.
using ModelFileFinder = std::function<std::optional<std::filesystem::path>(const std::string& name)>;

/// Byte-level BPE from tokenizer.json (GPT-2, SmolLM2, Llama 3, CLIP) or sentencepiece from tokenizer.model (Llama 2).
/// Anything else in those files that would change the ids is refused by name. `model_name` is for messages.
/// tokenizer.json is followed as written; docs/architecture.md says where transformers differs.
std::unique_ptr<Tokenizer> load_tokenizer(const std::string& model_name, const ModelFileFinder& find_file);

}  // namespace sav
