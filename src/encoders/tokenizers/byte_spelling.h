#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

// How a byte-level vocabulary spells its tokens.
namespace sav::tokenizers {

/// Printable Latin-1 bytes stand for themselves; the others take the code points from 256 upward. In UTF-8.
const std::array<std::string, 256>& byte_spellings();

/// The bytes of each token with an id below `count`, from a tokenizer.json or a vocab.json. A character's bytes may be
/// shared among several tokens.
std::vector<std::string> read_token_bytes(const std::filesystem::path& file, size_t count);

}  // namespace sav::tokenizers
