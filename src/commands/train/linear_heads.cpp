#include <set>

#include "analysis/frame_analyzer.h"
#include "analysis/text_analyzer.h"
#include "commands/train/training_folder.h"
#include "commands/train/view_labels.h"
#include "core/fail.h"
#include "nn/values.h"
#include "train/logistic.h"

namespace sav {
namespace {

struct FittedHead {
  LinearHead head;
  std::vector<Measurement> measurements;
};

/// Fits a head to all rows. Measures it on unseen groups, overall and by origin, since a head can learn the source of
/// its samples instead of their view.
FittedHead fit_and_measure(const at::Tensor& inputs, const Labels& labels, const HeadOptions& options, uint64_t seed) {
  const std::vector<int> folds = assign_folds(labels.views, labels.groups, options.folds, seed);
  const std::vector<Prediction> held_out = cross_validate(inputs, labels.views, folds, options.penalty);
  FittedHead fitted{fit_logistic(inputs, labels.views, options.penalty)};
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
  if (read_settings(options.run).classifier.kind == ClassifierKind::kSlowR50) return train_video_classifier(options);
  ranks_of(options.run).require_single_process("fitting the linear classifier");
  if (!options.weights.empty())
    fail("`weights` is for Slow-R50; pass `config` paper, or `settings` classifier.kind=slow-r50");
  const TrainingFolder folder(options.output, options.run, {options.labels}, TrainingFolder::Kind::kFitted);
  const RunContext context(options.run);
  const auto [labels, files] = read_labelled_videos(options, context.settings);
  FrameAnalyzer analyzer(context.analysis());
  const std::vector<FrameFeatures> clips = analyzer.analyze(files);
  std::vector<at::Tensor> inputs;
  inputs.reserve(clips.size());
  for (const FrameFeatures& clip : clips) inputs.push_back(ViewClassifier::inputs(clip).mean(0));
  const FittedHead fitted = fit_and_measure(at::stack(inputs), labels, context.settings.heads, options.run.seed);

  StoredModel model{.kind = "classifier",
                    .encoders = {{"frames", analyzer.identity()}},
                    .settings = {{"frames", context.settings.stored("frames")}}};
  ViewClassifier{fitted.head, typical_subject(clips)}.store(model.tensors);
  add_measurements(model, "view", fitted.measurements);
  folder.prepare_to_write();
  folder.write_measured(model);
  return fitted.measurements;
}

std::vector<Measurement> train_starter(const StarterTrainingOptions& options) {
  ranks_of(options.run).require_single_process("fitting the starter");
  const TrainingFolder folder(options.output, options.run, {options.sentences, options.test, options.classifier},
                              TrainingFolder::Kind::kFitted);
  // The next-view head was fitted to another sentence classifier.
  StoredModel model = load_model(options.classifier).without_next_view_head();
  model.trained_on.clear();
  model.validated_on.clear();
  ViewClassifier::load(model.weights());  // Refuses a model that has none.
  const RunContext context(options.run, model.settings);
  const Column sentence_column{{"text", "sentence"}};
  const Labels labels = read_labels(options.sentences, sentence_column);
  const Labels test = options.test.empty() ? Labels{} : read_labels(options.test, sentence_column);

  TextAnalyzer analyzer(context.analysis());
  const auto inputs = [&](const Labels& rows) {
    return SentenceClassifier::inputs(analyzer.analyze(rows.items).features.sentence_means());
  };
  FittedHead fitted = fit_and_measure(inputs(labels), labels, context.settings.heads, options.run.seed);
  if (!test.items.empty()) {
    fitted.measurements.push_back(measure(options.test.filename(), predict(fitted.head, inputs(test), test.views)));
  }

  // The shipped ones stand in where they suit, and then do not silence the new head in another language.
  std::erase_if(model.tensors, [](const auto& tensor) { return tensor.first.starts_with("kinds."); });
  model.kind = "starter";
  model.encoders["text"] = analyzer.identity();
  model.settings["text"] = context.settings.stored("text");
  SentenceClassifier{fitted.head}.store(model.tensors);
  add_measurements(model, "words", fitted.measurements);
  folder.prepare_to_write();
  folder.write_measured(model);
  return fitted.measurements;
}

}  // namespace sav
