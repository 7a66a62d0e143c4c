#include "scoring/starter/starter.h"

#include <algorithm>

#include "core/log_odds.h"
#include "cues/camera_rating.h"

namespace sav {

std::vector<float> Starter::p_ego(std::span<const ViewQuery> queries) {
  std::vector<float> answers;
  answers.reserve(queries.size());
  for (const ViewQuery& query : queries) {
    const auto [picture, words, opening] = terms(query);
    answers.push_back(static_cast<float>(logistic(picture + words + opening)));
  }
  return answers;
}

std::string Starter::explain(const ViewQuery& query, View shown) const {
  const auto [picture, words, opening] = terms(query);
  const SentenceCues sentence = heard(query).sentence;
  if (shown == View::kEgo) {
    if (std::max(picture, words) <= 0) return {};
    if (words <= picture) return "the close-up shows the work";
    if (sentence.p(SentenceKind::kLook) > 0.5) return "the words point at something";
    return sentence.p(SentenceKind::kStep) > 0.5 ? "the words describe a step" : "the words call for a close-up";
  }
  const double strongest = std::min({picture, words, opening});
  if (strongest >= 0) return {};
  if (strongest == opening) return "shows the place first";
  return strongest == words ? "the words are talk, not handiwork" : "the close-up shows no work";
}

Starter::Terms Starter::terms(const ViewQuery& query) const {
  const auto [sentence, strength] = heard(query);
  const float words = std::clamp(sentence.logit + weights_.key_step_lean * sentence.key_step, -weights_.words_limit,
                                 weights_.words_limit);
  // An edited video offers no candidates, so there the words alone decide.
  return {.picture =
              query.ego_camera < 0 ? 0 : options_.picture_weight * close_up_logit(*cues_, query.ego_camera, query.time),
          .words = options_.words_weight * strength * words,
          .opening = edit_start_ && query.time - *edit_start_ < options_.opening ? -weights_.opening_lean : 0};
}

Heard Starter::heard(const ViewQuery& query) const {
  // A query stands for the moment that follows it, and cuts fall in the pause before a sentence.
  return heard_at(sentences_, query.time + std::chrono::milliseconds(250), weights_);
}

}  // namespace sav
