#include "analysis/transcription/whisper_files.h"

#include <algorithm>
#include <array>

#include "analysis/transcription/languages.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/json_file.h"
#include "core/text.h"
#include "encoders/tokenizers/byte_spelling.h"

namespace sav {

std::string whisper_source(const std::string& size_or_name) {
  constexpr std::array<std::string_view, 11> kPublished{"tiny",     "tiny.en",  "base",          "base.en",
                                                        "small",    "small.en", "medium",        "medium.en",
                                                        "large-v2", "large-v3", "large-v3-turbo"};
  std::string size = size_or_name.empty() ? "base" : to_lower(size_or_name);
  if (size == "large") size = "large-v3";
  if (size == "turbo") size = "large-v3-turbo";
  if (size == "large-v1") return "openai/whisper-large";
  if (std::ranges::count(kPublished, size) > 0) return "openai/whisper-" + size;

  std::error_code absent;
  if (fs::is_directory(size_or_name, absent)) return size_or_name;
  if (size.ends_with(".bin") && !size.ends_with("pytorch_model.bin")) {
    fail(
        "`narration.whisper` {}: whisper.cpp's .bin files are no longer read; name the size instead, as in "
        "`narration.whisper` small, or "
        "a folder that holds the model in the layout of transformers",
        size_or_name);
  }
  if (size.find('/') == std::string::npos && !fs::exists(size_or_name, absent)) {
    fail(
        "`narration.whisper` {} is no size and no folder; pass tiny, base, small, medium, large-v3 or large-v3-turbo, "
        "a model "
        "on the hub as owner/name, or a folder",
        size_or_name);
  }
  return size_or_name;
}

WhisperFiles::WhisperFiles(const std::string& name_or_folder, const std::string& language)
    : files_(name_or_folder), config_(files_.name(), read("config.json")) {
  config_.require("model_type", "whisper");
  generation_ = GenerationConfig::read(name(), read("generation_config.json"), config_);
  const bool known = generation_.transcribe ? generation_.languages.contains(language) : language == "en";
  if (!language.empty() && !known) {
    fail("{}: does not know {}; pass another `narration.whisper` model, such as large-v3-turbo", name(),
         language_name(language));
  }
  const std::optional<fs::path> description = files_.find("tokenizer.json");
  vocabulary_ = paths_.emplace_back(description ? *description : files_.get("vocab.json"));
  const std::vector<fs::path> shards = files_.weights();
  paths_.insert(paths_.end(), shards.begin(), shards.end());
  weights_ = Weights::read(name(), shards);
}

nlohmann::json WhisperFiles::read(const std::string& file) { return read_json(paths_.emplace_back(files_.get(file))); }

std::unique_ptr<GreedyDecoder> WhisperFiles::load(const Compute& compute) const {
  std::unique_ptr<GreedyDecoder> decoder;
  within_gpu_memory("pass a smaller `narration.whisper` model", [&] {
    decoder = std::make_unique<GreedyDecoder>(Whisper(config_, weights_, compute), generation_);
  });
  return decoder;
}

std::vector<std::string> WhisperFiles::vocabulary() const {
  return tokenizers::read_token_bytes(vocabulary_, generation_.end);
}

}  // namespace sav
