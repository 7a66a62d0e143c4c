#include <set>

#include "core/fail.h"
#include "core/files.h"
#include "core/table.h"
#include "media/probe.h"
#include "nn/values.h"
#include "pipeline/frame_analyzer.h"
#include "pipeline/outputs.h"
#include "pipeline/text_analyzer.h"
#include "sav/train.h"
#include "train/logistic.h"

namespace sav {
namespace {

constexpr const char* kMeasurementsFile = "measurements.json";

/// A labels file, column by column.
struct Labels {
  std::vector<std::string> items;  ///< File names or sentences.
  std::vector<View> views;
  std::vector<std::string> groups, origins;
};

Labels read_labels(const fs::path& path, const Column& item_column) {
  const Table table(path, {item_column, {{"view", "label"}}, {{"group"}, false}, {{"origin"}, false}});
  const std::string& item = item_column.names.front();
  Labels labels;
  for (size_t row = 0; row < table.size(); ++row) {
    labels.items.emplace_back(table.text(row, item));
    if (labels.items.back().empty())
      fail_in(path, "line {} has no {}; fill it in or delete the row", table.line(row), item);
    labels.views.push_back(table.view(row, "view"));
    const std::string_view group = table.text(row, "group");
    labels.groups.emplace_back(group.empty() ? labels.items.back() : group);
    labels.origins.emplace_back(table.text(row, "origin"));
  }
  for (const View view : {View::kEgo, View::kExo}) {
    if (std::ranges::count(labels.views, view) == 0)
      fail_in(path, "has no {} row; both views are needed", to_string(view));
  }
  return labels;
}

Measurement measure(std::string subset, const std::vector<Prediction>& predictions) {
  const auto percent = [](std::optional<double> share) { return share ? std::optional(100 * *share) : std::nullopt; };
  const int ego_samples = static_cast<int>(std::ranges::count(predictions, View::kEgo, &Prediction::truth));
  return {std::move(subset),
          ego_samples,
          static_cast<int>(predictions.size()) - ego_samples,
          percent(recall(predictions, View::kEgo)),
          percent(recall(predictions, View::kExo)),
          percent(balanced_accuracy(predictions))};
}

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

void require_model_folder(const fs::path& folder, const RunOptions& run) {
  for (const char* name : {StoredModel::kFileName, kMeasurementsFile}) require_writable(folder / name, {}, run.force);
}

/// The measurements go beside the model, with those of any head that it took over.
void write_model(StoredModel& model, const std::string& head, const std::vector<Measurement>& measurements,
                 const fs::path& folder) {
  const auto rounded = [](std::optional<double> value) {
    return value ? nlohmann::json(std::round(*value * 100) / 100) : nlohmann::json();
  };
  nlohmann::json& rows = model.measurements[head] = nlohmann::json::array();
  for (const Measurement& row : measurements) {
    rows.push_back({{"subset", row.subset},
                    {"ego_samples", row.ego_samples},
                    {"exo_samples", row.exo_samples},
                    {"ego_recall", rounded(row.ego_recall)},
                    {"exo_recall", rounded(row.exo_recall)},
                    {"balanced_accuracy", rounded(row.balanced_accuracy)}});
  }
  model.write(folder);
  write_file(folder / kMeasurementsFile, model.measurements.dump(2) + "\n");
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

std::vector<Measurement> train_classifier(const ClassifierOptions& options) {
  require_model_folder(options.output, options.run);
  const Workbench bench(options.run);
  const Labels labels = read_labels(options.labels, {{"file", "path", "video"}});
  std::vector<MediaInfo> files;
  for (const std::string& name : labels.items) {
    files.push_back(probe(options.labels.parent_path() / name));
    if (!files.back().video) fail_in(files.back().path, "has no picture; remove it from {}", options.labels.string());
  }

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
  write_model(model, "view", fitted.measurements, options.output);
  return fitted.measurements;
}

std::vector<Measurement> train_starter(const StarterTrainingOptions& options) {
  require_model_folder(options.output, options.run);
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
  write_model(model, "words", fitted.measurements, options.output);
  return fitted.measurements;
}

}  // namespace sav
