#include "cues/speech_cues.h"

#include <algorithm>

#include "models/heads.h"
#include "models/starter_parts.h"
#include "nn/values.h"

namespace sav {

std::vector<SentenceCues> sentence_cues(const NarrationFeatures& narration, const StoredModel& model) {
  if (narration.spans.empty()) return {};
  const at::Tensor means = narration.sentence_means();
  const std::optional<SentenceClassifier> words = sentence_classifier_for(model);
  const std::vector<float> logits =
      words ? to_values(words->logits(means)) : std::vector<float>(narration.spans.size());
  const std::optional<KindClassifier> kinds = kind_classifier_for(model);
  const std::vector<float> chances =
      kinds ? to_values(kinds->probabilities(narration.texts, means)) : std::vector<float>();
  std::vector<SentenceCues> sentences(logits.size());
  for (size_t i = 0; i < sentences.size(); ++i) {
    sentences[i] = {narration.spans[i], logits[i]};
    if (!kinds) continue;
    const float* const row = &chances[i * (KindClassifier::kKinds + 1)];
    std::copy_n(row, KindClassifier::kKinds, sentences[i].kinds.begin());
    const float is_english = 1 - sentences[i].p(SentenceKind::kForeign);
    sentences[i].key_step = is_english * row[KindClassifier::kKinds];
    // A sentence classifier that the user has trained may know the language.
    if (model.tensors.contains("kinds.weight") || !model.tensors.contains("words.weight"))
      sentences[i].logit *= is_english;
  }
  return sentences;
}

float Heard::close_up_logit(const CueWeights& weights) const {
  return strength * std::clamp(sentence.logit + weights.key_step_lean * sentence.key_step, -weights.words_limit,
                               weights.words_limit);
}

Heard heard_at(const std::vector<SentenceCues>& sentences, Time time, const CueWeights& weights) {
  const auto next =
      std::ranges::upper_bound(sentences, time, {}, [](const SentenceCues& sentence) { return sentence.span.begin; });
  if (next == sentences.begin()) return {};
  const SentenceCues& last = *std::prev(next);
  const float fade = Ramp{weights.words_fade_s, 0}(to_seconds(time - last.span.end));
  return {last, fade * (1 - last.p(SentenceKind::kChatter))};
}

}  // namespace sav
