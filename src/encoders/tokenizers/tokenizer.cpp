#include "encoders/tokenizers/tokenizer.h"

#include "core/fail.h"
#include "core/files.h"
#include "core/json_file.h"
#include "encoders/tokenizers/byte_level_tokenizer.h"
#include "encoders/tokenizers/clip_tokenizer.h"
#include "encoders/tokenizers/sentencepiece_tokenizer.h"

namespace sav {
namespace {

/// Llama 2 has a tokenizer.json too, but it is a conversion of tokenizer.model, and not byte-level.
bool is_converted_from_sentencepiece(const nlohmann::json& description) {
  const nlohmann::json::json_pointer byte_fallback("/model/byte_fallback");
  return description.contains(byte_fallback) && description[byte_fallback] == nlohmann::json(true);
}

bool is_clips(const nlohmann::json& description) {
  const nlohmann::json::json_pointer suffix("/model/end_of_word_suffix");
  return description.contains(suffix) && description[suffix] == nlohmann::json("</w>");
}

[[maybe_unused]] std::string lacking(std::string_view library) {
  return fmt::format("this tokenizer needs {0}, which this build lacks; install {0} and build again", library);
}

}  // namespace

Tokenizer::~Tokenizer() = default;

std::unique_ptr<Tokenizer> load_tokenizer(const std::string& model_name, const ModelFileFinder& find_file) {
  const std::optional<fs::path> json_file = find_file("tokenizer.json");
  if (json_file) {
    const nlohmann::json description = read_json(*json_file);
    if (is_clips(description)) {
#ifdef SAV_HAVE_CLIP_TOKENIZER
      return tokenizers::load_clip(*json_file, description);
#else
      fail_in(*json_file, "{}", lacking("ICU with PCRE2"));
#endif
    }
    if (!is_converted_from_sentencepiece(description)) {
#ifdef SAV_HAVE_PCRE2
      return tokenizers::load_byte_level(*json_file, description);
#else
      fail_in(*json_file, "{}", lacking("PCRE2"));
#endif
    }
  }

  const std::optional<fs::path> model_file = find_file("tokenizer.model");
  if (!model_file) {
    fail("{}: has no {}; add the file or choose another text encoder", model_name,
         json_file ? "tokenizer.model, which its sentencepiece tokenizer needs" : "tokenizer.json or tokenizer.model");
  }
#ifdef SAV_HAVE_SENTENCEPIECE
  return tokenizers::load_sentencepiece(*model_file, find_file("tokenizer_config.json"));
#else
  fail_in(*model_file, "{}", lacking("sentencepiece"));
#endif
}

}  // namespace sav
