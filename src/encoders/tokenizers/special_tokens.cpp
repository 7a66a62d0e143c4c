#include "encoders/tokenizers/special_tokens.h"

#include "core/unicode.h"
#include "encoders/tokenizers/description.h"

namespace sav::tokenizers {
namespace {

void require_utf8(std::string_view text) {
  if (!is_utf8(text))
    fail("the text {:?} is not UTF-8; save its source again with the UTF-8 encoding", text.substr(0, 60));
}

}  // namespace

void SpecialTokens::add_literal(const std::string& text, int64_t id) { raw_.add(text, id); }

void SpecialTokens::add_described(const nlohmann::json& entry, int64_t id) {
  const std::string text = entry.at("content");
  for (const std::string_view option : {"single_word", "lstrip", "rstrip"}) {
    if (flag(entry, option)) fail_as_unsupported(fmt::format("{} on the added token {:?}", option, text));
  }
  (flag(entry, "normalized") ? normalized_ : raw_).add(text, id);
}

void SpecialTokens::surround(const std::vector<int64_t>& before, const std::vector<int64_t>& after) {
  before_.insert(before_.begin(), before.begin(), before.end());
  after_.insert(after_.end(), after.begin(), after.end());
}

std::vector<int64_t> SpecialTokens::encode(std::string_view text, const EncodePlain& encode_plain) const {
  require_utf8(text);
  std::vector<int64_t> ids = before_;
  raw_.encode(text, ids, [&](std::string_view rest, auto& out) { normalized_.encode(rest, out, encode_plain); });
  ids.insert(ids.end(), after_.begin(), after_.end());
  return ids;
}

void SpecialTokens::Literals::add(const std::string& text, int64_t id) {
  if (!text.empty()) by_first_byte_[static_cast<uint8_t>(text.front())].push_back({text, id});
}

void SpecialTokens::Literals::encode(std::string_view text, std::vector<int64_t>& ids,
                                     const EncodePlain& encode_rest) const {
  for (size_t at = 0; at < text.size();) {
    const Literal* longest = nullptr;
    for (const Literal& literal : by_first_byte_[static_cast<uint8_t>(text[at])]) {
      if (longest && literal.text.size() <= longest->text.size()) continue;
      if (text.substr(at).starts_with(literal.text)) longest = &literal;
    }
    if (!longest) {
      ++at;
      continue;
    }
    if (at > 0) encode_rest(text.substr(0, at), ids);
    ids.push_back(longest->id);
    text.remove_prefix(at + longest->text.size());
    at = 0;
  }
  if (!text.empty()) encode_rest(text, ids);
}

}  // namespace sav::tokenizers
