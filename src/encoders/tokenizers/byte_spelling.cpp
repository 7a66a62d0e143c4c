#include "encoders/tokenizers/byte_spelling.h"

#include <unordered_map>

#include "core/json_file.h"
#include "encoders/tokenizers/description.h"

namespace sav::tokenizers {

const std::array<std::string, 256>& byte_spellings() {
  static const auto table = [] {
    std::array<std::string, 256> spellings;
    int next_stand_in = 256;
    for (int byte = 0; byte < 256; ++byte) {
      const bool printable = (byte >= 33 && byte <= 126) || (byte >= 161 && byte != 173);
      const int code_point = printable ? byte : next_stand_in++;
      if (code_point < 0x80) {
        spellings[byte] = {static_cast<char>(code_point)};
      } else {
        spellings[byte] = {static_cast<char>(0xC0 | code_point >> 6), static_cast<char>(0x80 | (code_point & 0x3F))};
      }
    }
    return spellings;
  }();
  return table;
}

std::vector<std::string> read_token_bytes(const std::filesystem::path& file, size_t count) {
  std::unordered_map<std::string_view, char> byte_of;
  for (int byte = 0; byte < 256; ++byte) byte_of[byte_spellings()[byte]] = static_cast<char>(byte);
  const nlohmann::json description = read_json(file);
  return blaming(file, [&] {
    const nlohmann::json& model = optional_member(description, "model");
    const nlohmann::json& vocabulary = model.is_object() ? model.at("vocab") : description;
    if (vocabulary.size() < count) fail_as_damaged("it has fewer tokens than the model");
    std::vector<std::string> tokens(count);
    for (const auto& [spelling, value] : vocabulary.items()) {
      const size_t id = token_id(value);
      if (id >= count) continue;
      for (std::string_view left = spelling; !left.empty();) {
        const auto found = byte_of.find(left.substr(0, static_cast<unsigned char>(left.front()) < 0x80 ? 1 : 2));
        if (found == byte_of.end()) fail_as_damaged(fmt::format("the token {:?} is not spelled in bytes", spelling));
        tokens[id] += found->second;
        left.remove_prefix(found->first.size());
      }
    }
    return tokens;
  });
}

}  // namespace sav::tokenizers
