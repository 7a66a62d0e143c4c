#include "models/starter_parts.h"

#include <cmath>

#include "core/fail.h"
#include "nn/values.h"

namespace sav {
namespace {

constexpr auto kNumbers = std::to_array<std::pair<const char*, float CueWeights::*>>({
    {"picture_limit", &CueWeights::picture_limit},
    {"words_limit", &CueWeights::words_limit},
    {"key_step_lean", &CueWeights::key_step_lean},
    {"words_fade_s", &CueWeights::words_fade_s},
    {"opening_lean", &CueWeights::opening_lean},
    {"idle_lean", &CueWeights::idle_lean},
    {"work_lean", &CueWeights::work_lean},
    {"unusable_cost", &CueWeights::unusable_cost},
    {"swing_cost", &CueWeights::swing_cost},
    {"empty_cost", &CueWeights::empty_cost},
    {"back_cost", &CueWeights::back_cost},
    {"tiny_cost", &CueWeights::tiny_cost},
    {"bystander_cost", &CueWeights::bystander_cost},
    {"rank_limit", &CueWeights::rank_limit},
    {"variety_limit", &CueWeights::variety_limit},
    {"close_work_appeal", &CueWeights::close_work_appeal},
    {"close_subject_appeal", &CueWeights::close_subject_appeal},
    {"subject_appeal", &CueWeights::subject_appeal},
    {"hands_appeal", &CueWeights::hands_appeal},
    {"front_appeal", &CueWeights::front_appeal},
    {"size_appeal", &CueWeights::size_appeal},
    {"talk_front_appeal", &CueWeights::talk_front_appeal},
    {"close_up_evidence", &CueWeights::close_up_evidence},
    {"worn_evidence", &CueWeights::worn_evidence},
    {"role_gap", &CueWeights::role_gap},
});

constexpr auto kRamps = std::to_array<std::pair<const char*, Ramp CueWeights::*>>({
    {"dark", &CueWeights::dark},
    {"blurred", &CueWeights::blurred},
    {"swinging", &CueWeights::swinging},
    {"idle", &CueWeights::idle},
    {"worn", &CueWeights::worn},
    {"empty", &CueWeights::empty},
    {"back", &CueWeights::back},
    {"tiny", &CueWeights::tiny},
    {"alike", &CueWeights::alike},
    {"usual_close_up", &CueWeights::usual_close_up},
});

const StoredModel& owner_of(const char* tensor, const StoredModel& model) {
  return model.tensors.contains(tensor) ? model : shipped_starter();
}

bool reads_words_of(const StoredModel& owner, const StoredModel& model) {
  return model.encoders.contains("text") && owner.encoders.at("text").suits(model.encoders.at("text"));
}

}  // namespace

const StoredModel& shipped_starter() {
  static const StoredModel starter = [] {
    using namespace std::string_view_literals;
    const std::array<std::pair<std::string_view, std::string_view>, 1> files{{
#include "embedded_files.inc"
    }};
    const std::string name = "the shipped starter";
    return StoredModel::from_contents(parse_array_file(files[0].second, name), name);
  }();
  return starter;
}

CueWeights cue_weights_for(const StoredModel& model) {
  const auto values = [&](const char* name, int64_t count) {
    const std::string tensor = std::string("cues.") + name;
    std::vector<float> read = to_values(owner_of(tensor.c_str(), model).weights().get(tensor, {count}));
    if (!std::isfinite(read.front() + read.back()) || (count > 1 && read.front() == read.back())) {
      fail_in(model.source, "its {} is unusable; give finite numbers, and a threshold two that differ", tensor);
    }
    return read;
  };
  CueWeights weights;
  for (const auto& [name, field] : kNumbers) weights.*field = values(name, 1)[0];
  for (const auto& [name, field] : kRamps) {
    const std::vector<float> ends = values(name, 2);
    weights.*field = {ends[0], ends[1]};
  }
  return weights;
}

std::optional<PeopleHeads> people_heads_for(const StoredModel& model, const EncoderIdentity& frames) {
  const StoredModel& owner = owner_of("people.frame.weight", model);
  // They read tokens, so they work with any number of patches.
  if (!owner.encoders.contains("frames") || owner.encoders.at("frames").weights != frames.weights) return std::nullopt;
  return PeopleHeads(owner.weights() / "people");
}

std::optional<SentenceClassifier> sentence_classifier_for(const StoredModel& model) {
  const StoredModel& owner = owner_of("words.weight", model);
  return reads_words_of(owner, model) ? std::optional(SentenceClassifier::load(owner.weights())) : std::nullopt;
}

std::optional<KindClassifier> kind_classifier_for(const StoredModel& model) {
  const StoredModel& owner = owner_of("kinds.weight", model);
  return reads_words_of(owner, model) ? std::optional(KindClassifier(owner.weights() / "kinds")) : std::nullopt;
}

StoredModel with_starters_words(StoredModel model) {
  const StoredModel& starter = shipped_starter();
  // A model on other frame features may be meant for a machine that lacks the starter's encoders.
  if (model.is_switch_model() && !model.encoders.contains("text") &&
      model.encoders.at("frames").weights == starter.encoders.at("frames").weights) {
    model.encoders["text"] = starter.encoders.at("text");
    model.settings["text"] = starter.settings.at("text");
  }
  return model;
}

}  // namespace sav
