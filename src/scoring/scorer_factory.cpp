#include "scoring/scorer_factory.h"

#include "core/fail.h"
#include "models/starter_parts.h"
#include "scoring/next_view.h"
#include "scoring/taught_model.h"

namespace sav {
namespace {

/// A detector or selector, looking at one shoot.
class SwitchViewModel : public ViewModel {
 public:
  SwitchViewModel(std::shared_ptr<const SwitchModel> model, const SampleOptions& options, const AnalyzedShoot& analyzed)
      : model_(std::move(model)), options_(model_->usable_inputs(options)), analyzed_(analyzed) {}

  [[nodiscard]] Time memory() const override { return options_.memory(); }
  std::vector<float> p_ego(std::span<const ViewQuery> queries) override {
    return model_->p_ego(analyzed_, queries, options_);
  }

 private:
  std::shared_ptr<const SwitchModel> model_;
  SampleOptions options_;
  const AnalyzedShoot& analyzed_;
};

ScorerFactory::MakeViewModel network_of(const StoredModel& stored, const ScorerOptions& options) {
  SampleOptions sample = options.sample;
  if (stored.kind != "selector") sample.candidates = false;
  const auto model = std::make_shared<const SwitchModel>(stored.weights(), options.shape, options.compute);
  return [model, sample](const AnalyzedShoot& analyzed, const auto& /*cues*/, std::optional<Time> /*edit_start*/) {
    return std::make_shared<SwitchViewModel>(model, sample, analyzed);
  };
}

ScorerFactory::MakeViewModel starter_of(const StoredModel& stored, const StarterOptions& options) {
  return [weights = cue_weights_for(stored), options](const AnalyzedShoot& /*analyzed*/, const auto& cues,
                                                      std::optional<Time> edit_start) {
    return std::make_shared<Starter>(cues.pictures, cues.sentences, weights, edit_start, options);
  };
}

/// The starter's terms give way to the network, as far as that sees the same things.
ScorerFactory::MakeViewModel taught_model_of(const StoredModel& stored, const ScorerOptions& options) {
  const double weight = stored.network_weight();
  StarterOptions rest = options.starter;
  if (SwitchModel::reads_words(stored.weights()) && options.sample.next_words) rest.words_weight *= 1 - weight;
  if (stored.kind == "selector" && options.sample.candidates) rest.picture_weight *= 1 - weight;
  return [starter = starter_of(stored, rest), network = network_of(stored, options), weight,
          stride = options.stride](const auto&... shoot) {
    return std::make_shared<TaughtModel>(starter(shoot...), network(shoot...), weight, stride);
  };
}

ScorerFactory::MakeViewModel next_view_model_of(const StoredModel& stored, const ScorerOptions& options) {
  const double weight = stored.network_weight();
  const Weights own = stored.weights() / StoredModel::kNextViewHead;
  const LinearHead head{own.get("weight", {NextViewCues::kCount}), own.get("bias", {1})};
  return [stored, head, weight, sample = options.sample, network = weight > 0 ? network_of(stored, options) : nullptr](
             const AnalyzedShoot& analyzed, const auto&... rest) {
    return std::make_shared<NextViewModel>(NextViewCues(analyzed, stored, sample), head,
                                           network ? network(analyzed, rest...) : nullptr, weight);
  };
}

}  // namespace

void require_view_model(const StoredModel& model) {
  if (model.kind == "starter" || model.is_switch_model()) return;
  fail_in(model.source, "is a {}, which cannot choose views; {}", model.kind,
          model.kind == "classifier" ? "make a starter of it with sav-train starter"
                                     : "use it as `highlight_model`, or evaluate it on highlights");
}

ScorerFactory ScorerFactory::for_editing(const StoredModel& model, const ScorerOptions& options) {
  require_view_model(model);
  ScorerFactory factory(model.kind, starter_of(model, options.starter));
  factory.model_ = std::make_shared<const StoredModel>(model);
  factory.uses_narration_ = options.starter.words_weight > 0;
  if (!model.is_switch_model()) return factory;
  factory.uses_narration_ = model.encoders.contains("text");
  if (options.alone) {
    factory.make_ = network_of(model, options);
  } else if (model.network_weight() > 0) {
    factory.make_ = taught_model_of(model, options);
  }
  return factory;
}

ScorerFactory ScorerFactory::for_predicting(const StoredModel& model, const ScorerOptions& options) {
  if (model.is_switch_model() && (options.alone || !model.has_next_view_head()))
    return {model.kind, network_of(model, options)};
  return model.has_next_view_head() ? ScorerFactory(model.kind, next_view_model_of(model, options))
                                    : for_editing(model, options);
}

TwoViewScorer ScorerFactory::make(const AnalyzedShoot& analyzed, std::optional<Time> edit_start) const {
  Cues cues;
  if (model_) cues.sentences = sentence_cues(analyzed.narration, *model_);
  if (model_ && !analyzed.cues.empty()) cues.pictures = std::make_shared<const ShootCues>(analyzed);
  TwoViewScorer::RateCamera rate;
  if (cues.pictures) {
    rate = [cues](int camera, Time time) {
      return rate_camera(*cues.pictures, camera, time, heard_at(cues.sentences, time, cues.pictures->weights()).talk());
    };
  }
  return {analyzed.shoot, make_(analyzed, cues, edit_start), rate};
}

}  // namespace sav
