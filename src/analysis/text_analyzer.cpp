#include "analysis/text_analyzer.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "core/hash.h"
#include "core/progress.h"
#include "core/text.h"
#include "encoders/text_batching.h"
#include "features/feature_store.h"
#include "narration/sentences.h"
#include "nn/batch_limit.h"

namespace sav {
namespace {

/// Lower case and without punctuation, so that a script, a transcript and captions in capitals all read alike.
std::string plain_words(std::string_view sentence) {
  std::string text = to_lower(sentence);
  constexpr std::string_view kSeparators = " \t\n.,;:!?\"()-";
  std::ranges::replace_if(text, [&](char c) { return kSeparators.find(c) != std::string_view::npos; }, ' ');
  std::vector<std::string_view> words = split(text, ' ');
  std::erase(words, "");
  return words.empty() ? std::string(sentence) : fmt::to_string(fmt::join(words, " "));
}

/// Raise the version when the same text would give other features.
std::string feature_id(const TextOptions& options) {
  return fmt::format("text-v1:{},{},tokens={}", options.plain_words ? "plain" : "written",
                     options.per_token ? "each" : "mean", options.max_tokens);
}

}  // namespace

TextAnalyzer::TextAnalyzer(const AnalysisContext& context)
    : compute_(context.compute),
      options_(context.text),
      model_(options_.encoder),
      load_(text_encoder_for(model_.config())),
      tokenizer_(model_.tokenizer()),
      identity_(model_.identity(context.cache, feature_id(options_))),
      folder_(feature_folder(context.cache, "text", identity_, {{"precision", compute_.precision()}})) {}

AnalyzedNarration TextAnalyzer::analyze(const Narration& narration) {
  std::vector<std::string> texts;
  std::vector<TimeSpan> spans;
  for (const Utterance& sentence : options_.sentences ? to_sentences(narration) : narration) {
    texts.push_back(sentence.text);
    spans.push_back(sentence.span);
  }
  AnalyzedNarration analyzed = analyze(texts);
  analyzed.features.spans = std::move(spans);
  return analyzed;
}

AnalyzedNarration TextAnalyzer::analyze(const std::vector<std::string>& sentences) {
  std::vector<std::vector<int64_t>> sequences;
  std::vector<int64_t> first_rows{0};
  for (const std::string& sentence : sentences) {
    std::vector<int64_t>& ids =
        sequences.emplace_back(tokenizer_->encode(options_.plain_words ? plain_words(sentence) : sentence));
    ids.resize(std::min<size_t>(ids.size(), options_.max_tokens));
    first_rows.push_back(first_rows.back() + (options_.per_token ? std::ssize(ids) : 1));
  }
  // Keyed by the ids, so that retiming the narration costs nothing and another tokenizer cannot be mistaken for this.
  const std::string key = hash_bytes(nlohmann::json(sequences).dump());
  const ArrayFile entry =
      folder_.load_or_make(key, [&] { return to_arrays({{"states", encode(sequences, first_rows)}}); });
  return {{.first_rows = std::move(first_rows), .states = to_tensors(entry).at("states"), .texts = sentences},
          folder_.path_of(key)};
}

at::Tensor TextAnalyzer::encode(const std::vector<std::vector<int64_t>>& sequences,
                                const std::vector<int64_t>& first_rows) {
  if (!encoder_) {
    within_gpu_memory("name a smaller text.encoder",
                      [&] { encoder_ = load_(model_.config(), model_.weights(), compute_); });
  }
  int64_t tokens = 0;
  for (const std::vector<int64_t>& ids : sequences) tokens += std::ssize(ids);
  Progress progress("Reading " + counted(std::ssize(sequences), "sentence"), tokens);
  at::Tensor rows = at::empty({first_rows.back(), encoder_->width()}, at::kHalf);
  encode_sequences(*encoder_, sequences, [&](size_t index, const at::Tensor& states) {
    rows.slice(0, first_rows[index], first_rows[index + 1]).copy_(options_.per_token ? states : states.mean(0));
    progress.advance(states.size(0));
  });
  return rows;
}

}  // namespace sav
