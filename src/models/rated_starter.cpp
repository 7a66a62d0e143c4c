#include "models/rated_starter.h"

#include <cmath>

#include "models/camera_rating.h"
#include "models/heads.h"
#include "nn/values.h"

namespace sav {

std::vector<SentenceCue> hear_sentences(const SpeechFeatures& speech, const Weights& model) {
  if (speech.spans.empty()) return {};
  const std::vector<float> logits = to_values(WordsHead::load(model).logits(speech.sentence_means()));
  std::vector<SentenceCue> cues(logits.size());
  for (size_t i = 0; i < cues.size(); ++i) cues[i] = {speech.spans[i], logits[i]};
  return cues;
}

RatedStarter::RatedStarter(const Scene& scene, const Weights& model, const StarterOptions& options)
    : cues_(scene, ViewClassifier::load(model)), starter_(cues_, hear_sentences(scene.speech, model), {}, options) {}

std::vector<float> RatedStarter::score(std::span<const Query> queries) {
  std::vector<float> p_ego = starter_.score(queries);
  for (size_t i = 0; i < queries.size(); ++i) {
    const Query& query = queries[i];
    if (query.ego_camera < 0) continue;
    const float ego = p_ego[i] * std::exp(rate_camera(cues_, query.ego_camera, query.time).merit);
    const float exo = (1 - p_ego[i]) * std::exp(rate_camera(cues_, query.exo_camera, query.time).merit);
    p_ego[i] = ego / (ego + exo);
  }
  return p_ego;
}

}  // namespace sav
