#include "encoders/tokenizers/clip_tokenizer.h"

#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include "encoders/tokenizers/bpe.h"
#include "encoders/tokenizers/description.h"
#include "encoders/tokenizers/special_tokens.h"
#include "encoders/tokenizers/split_pattern.h"

namespace sav::tokenizers {
namespace {

/// Only spaces lie between the matches.
constexpr std::string_view kWords = R"('s|'t|'re|'ve|'m|'ll|'d|\p{L}+|\p{N}|[^ \p{L}\p{N}]+)";
constexpr const char* kStart = "<|startoftext|>";
constexpr const char* kEnd = "<|endoftext|>";

/// Composed, with plain spaces, and lowered letter by letter as transformers does.
std::string normalized(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::UnicodeString composed =
      icu::Normalizer2::getNFCInstance(status)->normalize(icu::UnicodeString::fromUTF8(text), status);
  std::string plain;
  for (int32_t at = 0; at < composed.length(); at = composed.moveIndex32(at, 1)) {
    const UChar32 letter = composed.char32At(at);
    icu::UnicodeString(u_isUWhiteSpace(letter) ? UChar32{' '} : letter).toLower("").toUTF8String(plain);
  }
  return plain;
}

class ClipTokenizer final : public Tokenizer {
 public:
  explicit ClipTokenizer(const nlohmann::json& model) : bpe_(model), words_(kWords) {
    const int64_t start = token_id(model.at("vocab").at(kStart)), end = token_id(model.at("vocab").at(kEnd));
    special_.add_literal(kStart, start);
    special_.add_literal(kEnd, end);
    special_.surround({start}, {end});
  }

  std::vector<int64_t> encode(std::string_view text) const override {
    return special_.encode(text, [this](std::string_view stretch, std::vector<int64_t>& ids) {
      const std::string plain = normalized(stretch);
      std::vector<std::string_view> pieces;
      words_.split(plain, pieces);
      for (const std::string_view piece : pieces) {
        if (piece.front() != ' ') bpe_.encode(piece, ids);
      }
    });
  }

 private:
  Bpe bpe_;
  SplitPattern words_;
  SpecialTokens special_;
};

}  // namespace

std::unique_ptr<Tokenizer> load_clip(const std::filesystem::path& file, const nlohmann::json& description) {
  return blaming(file, [&] { return std::make_unique<ClipTokenizer>(description.at("model")); });
}

}  // namespace sav::tokenizers
