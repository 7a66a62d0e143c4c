#include <set>

#include "core/fail.h"
#include "core/files.h"
#include "nn/values.h"
#include "pipeline/frame_analyzer.h"
#include "pipeline/text_analyzer.h"
#include "pipeline/train_video_classifier.h"
#include "pipeline/training_folder.h"
#include "pipeline/view_labels.h"
#include "train/logistic.h"
#include "train/team.h"

namespace sav {
namespace {

struct FittedHead {
  LinearHead head;
  std::vector<Measurement> measurements;
};

/// Fits a head to all rows. Measures it on unseen groups, overall and by origin, since a head can learn the source of
/// its samples instead of their view.
FittedHead fit_and_measure(const at::Tensor& inputs, const Labels& labels, const Config& config, uint64_t seed) {
  const double penalty = config.number("heads.penalty", 1e-6, 1e6);
  const std::vector<int> folds = assign_folds(labels.views, labels.groups, config.whole("heads.folds", 2, 100), seed);
  const std::vector<Prediction> held_out = cross_validate(inputs, labels.views, folds, penalty);
  FittedHead fitted{fit_logistic(inputs, labels.views, penalty)};
  if (held_out.empty()) {
    spdlog::warn("the head cannot be measured: that needs each view in at least two groups");
    return fitted;
  }
  fitted.measurements.push_back(measure("held-out groups", held_out));
  std::map<std::string, std::vector<Prediction>> by_origin;
  for (size_t row = 0; row < held_out.size(); ++row) by_origin[labels.origins[row]].push_back(held_out[row]);
  by_origin.erase("");
  for (const auto& [origin, predictions] : by_origin) fitted.measurements.push_back(measure(origin, predictions));
  return fitted;
}

/// Every clip counts once. A first frame has no change to find its subject by, so a still adds nothing.
at::Tensor typical_subject(const std::vector<FrameFeatures>& clips) {
  at::Tensor sum = at::zeros({clips.front().subject.size(1)});
  for (const FrameFeatures& clip : clips) {
    if (clip.size() > 1) sum += unit_rows(clip.subject.slice(0, 1)).mean(0);
  }
  return unit_rows(sum);
}

}  // namespace

std::vector<Measurement> train_classifier(const ClassifierTrainingOptions& options) {
  if (Config(options.run).choice("classifier.kind", {"linear", "slow-r50"}) == "slow-r50")
    return train_video_classifier(options);
  Team::current().require_alone("fitting the linear classifier");
  if (!options.weights.empty())
    fail("--weights is for Slow-R50; pass --config paper, or --set classifier.kind=slow-r50");
  const TrainingFolder folder(options.output, options.run, {options.labels}, TrainingFolder::Kind::kFitted);
  const Workbench bench(options.run);
  const auto [labels, files] = read_labelled_videos(options, bench.config);
  FrameAnalyzer analyzer(bench);
  const std::vector<FrameFeatures> clips = analyzer.analyze(files);
  std::vector<at::Tensor> inputs;
  inputs.reserve(clips.size());
  for (const FrameFeatures& clip : clips) inputs.push_back(ViewClassifier::inputs(clip).mean(0));
  const FittedHead fitted = fit_and_measure(at::stack(inputs), labels, bench.config, options.run.seed);

  StoredModel model{.kind = "classifier",
                    .encoders = {{"frames", analyzer.identity()}},
                    .settings = {{"frames", bench.config.at("frames")}}};
  ViewClassifier{fitted.head, typical_subject(clips)}.store(model.tensors);
  add_measurements(model, "view", fitted.measurements);
  folder.make_way();
  folder.write_measured(model);
  return fitted.measurements;
}

std::vector<Measurement> train_starter(const StarterTrainingOptions& options) {
  Team::current().require_alone("fitting the starter");
  const TrainingFolder folder(options.output, options.run, {options.sentences, options.test, options.classifier},
                              TrainingFolder::Kind::kFitted);
  StoredModel model = load_model(options.classifier);
  ViewClassifier::load(model.weights());  // Refuses a model that has none.
  const Workbench bench(options.run, model.settings);
  const Column sentence_column{{"text", "sentence"}};
  const Labels labels = read_labels(options.sentences, sentence_column);
  const Labels test = options.test.empty() ? Labels{} : read_labels(options.test, sentence_column);

  TextAnalyzer analyzer(bench);
  const auto inputs = [&](const Labels& rows) {
    return WordsHead::inputs(analyzer.analyze(rows.items).features.sentence_means());
  };
  FittedHead fitted = fit_and_measure(inputs(labels), labels, bench.config, options.run.seed);
  if (!test.items.empty()) {
    fitted.measurements.push_back(measure(options.test.filename(), predict(fitted.head, inputs(test), test.views)));
  }

  model.kind = "starter";
  model.encoders["text"] = analyzer.identity();
  model.settings["text"] = bench.config.at("text");
  WordsHead{fitted.head}.store(model.tensors);
  add_measurements(model, "words", fitted.measurements);
  folder.make_way();
  folder.write_measured(model);
  return fitted.measurements;
}

}  // namespace sav
