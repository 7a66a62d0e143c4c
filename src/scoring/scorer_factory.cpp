#include "scoring/scorer_factory.h"

#include "core/fail.h"
#include "models/starter_parts.h"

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

ScorerFactory::MakeViewModel switch_model_of(const StoredModel& stored, const ScorerOptions& options) {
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

}  // namespace

void require_view_model(const StoredModel& model) {
  if (model.kind == "starter" || model.is_switch_model()) return;
  fail_in(model.source, "is a {}, which cannot choose views; {}", model.kind,
          model.kind == "classifier" ? "make a starter of it with sav-train starter"
                                     : "use it as `highlight_model`, or with sav-eval --highlights");
}

ScorerFactory::ScorerFactory(const StoredModel& model, const ScorerOptions& options)
    : name_(model.kind), model_(std::make_shared<const StoredModel>(model)), rates_cameras_(true) {
  require_view_model(model);
  make_ = model.is_switch_model() ? switch_model_of(model, options) : starter_of(model, options.starter);
  uses_narration_ = model.is_switch_model() ? model.encoders.contains("text") : options.starter.words_weight > 0;
}

ScorerFactory ScorerFactory::without_ratings() const {
  ScorerFactory alone = *this;
  alone.rates_cameras_ = false;
  return alone;
}

TwoViewScorer ScorerFactory::make(const AnalyzedShoot& analyzed, std::optional<Time> edit_start) const {
  Cues cues;
  if (!analyzed.cues.empty()) cues.pictures = std::make_shared<const ShootCues>(analyzed);
  const bool is_rated = rates_cameras_ && cues.pictures;
  if (is_rated || (model_ && !model_->is_switch_model())) cues.sentences = sentence_cues(analyzed.narration, *model_);
  TwoViewScorer::RateCamera rate;
  if (is_rated) {
    rate = [cues](int camera, Time time) {
      return rate_camera(*cues.pictures, camera, time, heard_at(cues.sentences, time, cues.pictures->weights()).talk());
    };
  }
  return {analyzed.shoot, make_(analyzed, cues, edit_start), rate};
}

}  // namespace sav
