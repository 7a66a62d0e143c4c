#pragma once

#include <optional>

#include "encoders/people_heads.h"
#include "features/cue_weights.h"
#include "models/heads.h"
#include "models/kind_classifier.h"
#include "models/stored_model.h"

namespace sav {

/// The one that is compiled into the tools.
const StoredModel& shipped_starter();

// Each of these is the model's own part if it has one, and otherwise the shipped starter's where that suits the
// encoder. So every model sees people and hears kinds of sentence, whichever tool or release made it.

CueWeights cue_weights_for(const StoredModel& model);
std::optional<PeopleHeads> people_heads_for(const StoredModel& model, const EncoderIdentity& frames);
std::optional<SentenceClassifier> sentence_classifier_for(const StoredModel& model);
std::optional<KindClassifier> kind_classifier_for(const StoredModel& model);

/// A detector or selector that never learned from words takes the starter's text encoder, so that its edits hear them.
StoredModel with_starters_words(StoredModel model);

}  // namespace sav
