#pragma once

#include <nlohmann/json_fwd.hpp>

#include "encoders/tokenizers/tokenizer.h"

namespace sav::tokenizers {

/// CLIP's rules, with the vocabulary and merges of `description`, which is the contents of the tokenizer.json `file`.
std::unique_ptr<Tokenizer> load_clip(const std::filesystem::path& file, const nlohmann::json& description);

}  // namespace sav::tokenizers
