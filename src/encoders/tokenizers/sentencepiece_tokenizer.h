#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "encoders/tokenizers/tokenizer.h"

namespace sav::tokenizers {

/// From a tokenizer.model and its tokenizer_config.json; what that leaves unsaid is as in Llama 2, with BOS and no EOS.
/// Defined only in builds with sentencepiece.
std::unique_ptr<Tokenizer> load_sentencepiece(const std::filesystem::path& model_file,
                                              const std::optional<std::filesystem::path>& config_file);

}  // namespace sav::tokenizers
