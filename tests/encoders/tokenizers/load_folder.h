#pragma once

#include "encoders/tokenizers/tokenizer.h"

namespace sav::testing {

inline std::unique_ptr<Tokenizer> load_folder(const std::filesystem::path& folder) {
  return load_tokenizer(folder.string(), [&](const std::string& name) {
    return std::filesystem::exists(folder / name) ? std::optional(folder / name) : std::nullopt;
  });
}

}  // namespace sav::testing
