#pragma once

#include <filesystem>
#include <memory>

#include <nlohmann/json_fwd.hpp>

#include "encoders/tokenizers/tokenizer.h"

namespace sav::tokenizers {

/// `description` is the content of `file`, a tokenizer.json. Defined only in builds with PCRE2.
std::unique_ptr<Tokenizer> load_byte_level(const std::filesystem::path& file, const nlohmann::json& description);

}  // namespace sav::tokenizers
