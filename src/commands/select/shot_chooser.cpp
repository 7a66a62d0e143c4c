#include "commands/select/shot_chooser.h"

#include "cues/rhythm_cues.h"
#include "models/heads.h"
#include "narration/sentences.h"

namespace sav {

ShotChooser::ShotChooser(const StoredModel& model, const RunContext& context)
    : scorers_(ScorerFactory::for_editing(model, context.settings.scorer(context.compute))),
      options_(model.is_switch_model() && context.settings.teach.alone ? context.settings.style_search
                                                                       : context.settings.director) {
  ViewClassifier::load(model.weights());  // Refuses a model that has none, and so cannot rate cameras.
  if (model.is_switch_model()) style_ = model.style();
}

std::vector<Shot> ShotChooser::choose(const AnalyzedShoot& analyzed, const Narration& narration,
                                      EditRequest request) const {
  request.words = spoken_spans(narration);
  std::vector<TimeSpan> sentences;
  for (const Utterance& sentence : to_sentences(narration)) sentences.push_back(sentence.span);
  request.beats = find_beats(analyzed, sentences);
  request.likeness = camera_likeness(analyzed);
  TwoViewScorer scorer = scorers_.make(analyzed, request.rate.time_of(request.ranges.front().begin));
  return style_ ? direct_in_style(analyzed.shoot, request, scorer, options_, *style_)
                : direct(analyzed.shoot, request, scorer, options_);
}

}  // namespace sav
