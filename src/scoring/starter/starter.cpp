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
  const SentenceCues sentence = heard_from(sentences_, query.time, weights_).sentence;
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
  // An edited video has no cues, so there the words alone decide.
  return {.picture = !cues_ ? 0 : options_.picture_weight * close_up_logit(*cues_, query.ego_camera, query.time),
          .words = options_.words_weight * heard_from(sentences_, query.time, weights_).close_up_logit(weights_),
          .opening = edit_start_ && query.time - *edit_start_ < options_.opening ? -weights_.opening_lean : 0};
}

}  // namespace sav
