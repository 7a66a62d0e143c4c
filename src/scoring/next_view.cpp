#include "scoring/next_view.h"

#include <ATen/ATen.h>

#include "models/starter_parts.h"
#include "nn/values.h"

namespace sav {

NextViewCues::NextViewCues(const AnalyzedShoot& analyzed, const StoredModel& model, const SampleOptions& options)
    : analyzed_(analyzed),
      options_(options),
      sentences_(sentence_cues(analyzed.narration, model)),
      weights_(cue_weights_for(model)) {
  if (ViewClassifier::is_in(model.weights())) classifier_ = ViewClassifier::load(model.weights());
}

NextViewCues::Row NextViewCues::at(const ViewQuery& query) const {
  Row cues{};
  auto& [words, last_view, usual_view, last_picture, usual_picture] = cues;
  const Heard heard = heard_from(sentences_, query.time, weights_);
  if (heard.sentence.span.end <= query.time ? options_.past_words : options_.next_words)
    words = heard.close_up_logit(weights_);

  // As in the paper, the views come with the frames and with the past narration.
  const auto sign_of = [&](const Showing& shot) {
    return analyzed_.shoot.cameras[shot.camera].view == View::kEgo ? 1.F : -1.F;
  };
  if (options_.views && options_.frames && !query.history.empty()) last_view = sign_of(query.history.back());
  double seconds = 0, sum = 0;
  for (const Showing& shot : query.history) {
    const Time length = shot.span.overlap({query.time - options_.narration_span, query.time}).length();
    seconds += to_seconds(std::max(length, Time{}));
    sum += to_seconds(std::max(length, Time{})) * sign_of(shot);
  }
  if (options_.views && options_.past_words && seconds > 0) usual_view = static_cast<float>(sum / seconds);

  if (!classifier_) return cues;
  SampleOptions only_frames = options_;
  only_frames.past_words = only_frames.next_words = only_frames.candidates = false;
  const TensorMap sample = collate({build_sample(analyzed_, query, only_frames)});
  if (const auto frames = sample.find("past_frames"); frames != sample.end()) {
    const at::Tensor logits = classifier_->logits({.picture = frames->second});
    last_picture = logits[-1].item<float>();
    usual_picture = logits.mean().item<float>();
  }
  return cues;
}

std::vector<float> NextViewModel::p_ego(std::span<const ViewQuery> queries) {
  if (queries.empty()) return {};
  std::vector<float> rows;
  for (const ViewQuery& query : queries) std::ranges::copy(cues_.at(query), std::back_inserter(rows));
  at::Tensor logits = head_.logits(at::tensor(rows).view({-1, NextViewCues::kCount}));
  if (network_weight_ > 0) logits = logits.lerp(at::tensor(network_->p_ego(queries)).logit(1e-6), network_weight_);
  return to_values(logits.sigmoid());
}

}  // namespace sav
