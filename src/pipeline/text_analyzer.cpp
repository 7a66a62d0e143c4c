#include "pipeline/text_analyzer.h"

#include "core/progress.h"
#include "core/text.h"
#include "corpus/content_hash.h"
#include "encoders/text_encoder.h"

namespace sav {

TextAnalyzer::TextAnalyzer(const Workbench& bench)
    : store_(bench.store),
      compute_(bench.compute),
      max_tokens_(bench.config.whole("text.max_tokens", 1, 8192)),
      model_(bench.config.text("text.encoder"), "llama"),
      tokenizer_(
          load_tokenizer(model_.files().name(), [&](const std::string& file) { return model_.files().find(file); })),
      identity_(model_.identity(store_, fmt::format("the first {} tokens", max_tokens_), "token mean")) {}

at::Tensor TextAnalyzer::analyze(const std::vector<std::string>& sentences) {
  std::vector<std::vector<int64_t>> sequences;
  int64_t tokens = 0;
  for (const std::string& sentence : sentences) {
    std::vector<int64_t>& ids = sequences.emplace_back(tokenizer_->encode(sentence));
    ids.resize(std::min<size_t>(ids.size(), max_tokens_));
    tokens += std::ssize(ids);
  }
  // Keyed by the ids, so that retiming the narration costs nothing and another tokenizer cannot be mistaken for this.
  const std::string key = hash_bytes(nlohmann::json(sequences).dump());
  const Shelf shelf = store_.shelf({"text", identity_, {{"precision", compute_.precision()}}});
  if (const std::optional<TensorMap> stored = shelf.load(key)) return stored->at("sentences");

  if (!encoder_) encoder_.emplace(model_.config(), model_.weights(), compute_);
  spdlog::info("Reading {} with {}", counted(std::ssize(sentences), "sentence"), identity_.name);
  Progress progress("Reading the sentences", tokens);
  at::Tensor means = at::empty({std::ssize(sentences), encoder_->width()}, at::kHalf);
  encode_sequences(*encoder_, sequences, [&](size_t index, const at::Tensor& states) {
    means[static_cast<int64_t>(index)] = states.sum(0) / std::max<int64_t>(states.size(0), 1);
    progress.advance(states.size(0));
  });
  shelf.save(key, {{"sentences", means}});
  return means;
}

}  // namespace sav
