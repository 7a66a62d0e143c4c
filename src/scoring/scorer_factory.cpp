#include "scoring/scorer_factory.h"

#include "core/fail.h"
#include "models/heads.h"
#include "nn/values.h"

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

std::vector<ScoredSentence> score_sentences(const NarrationFeatures& narration, const Weights& model) {
  if (narration.spans.empty()) return {};
  const std::vector<float> logits = to_values(SentenceClassifier::load(model).logits(narration.sentence_means()));
  std::vector<ScoredSentence> sentences(logits.size());
  for (size_t i = 0; i < sentences.size(); ++i) sentences[i] = {narration.spans[i], logits[i]};
  return sentences;
}

ScorerFactory::MakeViewModel starter_of(const StoredModel& stored, const StarterOptions& options) {
  return [weights = stored.weights(), options](const AnalyzedShoot& analyzed, const auto& cues,
                                               std::optional<Time> edit_start) {
    return std::make_shared<Starter>(cues, score_sentences(analyzed.narration, weights), edit_start, options);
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
    : name_(model.kind), rates_cameras_(true) {
  require_view_model(model);
  make_ = model.is_switch_model() ? switch_model_of(model, options) : starter_of(model, options.starter);
  uses_narration_ = model.is_switch_model() ? model.encoders.contains("text") : options.starter.words_weight > 0;
}

TwoViewScorer ScorerFactory::make(const AnalyzedShoot& analyzed, std::optional<Time> edit_start) const {
  if (analyzed.cues.empty()) return {analyzed.shoot, make_(analyzed, nullptr, edit_start)};
  const auto cues = std::make_shared<const ShootCues>(analyzed.shoot, analyzed.rate, analyzed.cues);
  TwoViewScorer::RateCamera rate;
  if (rates_cameras_) rate = [cues](int camera, Time time) { return rate_camera(*cues, camera, time); };
  return {analyzed.shoot, make_(analyzed, cues, edit_start), rate};
}

}  // namespace sav
