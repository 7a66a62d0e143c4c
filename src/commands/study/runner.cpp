#include "commands/study/runner.h"

#include <algorithm>

#include "commands/common/subcommands.h"
#include "commands/train/switch_training.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/output_set.h"
#include "core/text.h"
#include "datasets/manifest.h"
#include "metrics/predictions_file.h"
#include "samples/corpus_shoots.h"
#include "scoring/baselines/naive.h"

namespace sav {
namespace {

using nlohmann::json;

const std::map<std::string, RetrievalInput>& retrieval_inputs() {
  static const std::map<std::string, RetrievalInput> inputs{{"retrieval-f", RetrievalInput::kLastFrame},
                                                            {"retrieval-n", RetrievalInput::kLastWords},
                                                            {"retrieval-next", RetrievalInput::kNextWords}};
  return inputs;
}

bool uses_clip(const Run& run) { return run.name == "clip-viewselect" || retrieval_inputs().contains(run.name); }

}  // namespace

StudyRunner::StudyRunner(const StudyPlan& plan, const StudyOptions& options)
    : plan_(plan),
      options_(options),
      corpus_(plan.corpus),
      test_corpus_(plan.test_corpus),
      context_(options.run, corpus_.info().settings) {
  StoredModel features{.source = plan.corpus, .kind = "detector", .encoders = corpus_.info().encoders};
  require_suited(features, corpus_.info().rate.num, test_corpus_);
  test_videos(settings().moments);
  if (plan.test_views.empty()) return;

  if (!holds_egoexo4d(plan.takes)) add_classifier(features, {});
  const bool with_narration = features.encoders.contains("text");
  test_takes_ = read_takes({plan.test_views, plan.takes}, context_.analysis(), settings().dataset,
                           ranks_of(options.run), features, with_narration);
  if (plan.train_views.empty()) return;
  const AnalyzedTakes training = read_takes({plan.train_views, plan.takes}, context_.analysis(), settings().dataset,
                                            ranks_of(options.run), features, with_narration);
  for (const AnalyzedTake& take : test_takes_.takes) {
    if (std::ranges::count(training.takes, take.key, &AnalyzedTake::key) == 0) continue;
    fail_in(plan.test_views, "labels the take {}, as {} does; keep it in one of them", take.name,
            plan.train_views.string());
  }
  const ShootSet all = training.shoots(settings().moments);
  for (const std::string& key :
       split_shoots(all, settings().switch_task.validation_share, options.run.seed, "take").training.keys) {
    available_labels_ += std::ssize(all.load(key)->moments);
  }
}

const CLIPEmbedder& StudyRunner::embedder() {
  return embedder_ ? *embedder_ : embedder_.emplace(settings().retrieval.encoder, context_.compute, context_.cache);
}

SettingsChange StudyRunner::change_for(const Run& run) const {
  // From scratch, nothing else would tell a selector which features the detector has.
  return [of_corpus = read_settings({}, corpus_.info().settings), change = run.change](Settings& settings) {
    const bool nvdec = settings.frames.nvdec;
    settings.frames = of_corpus.frames;
    settings.frames.nvdec = nvdec;
    settings.text = of_corpus.text;
    if (change) change(settings);
  };
}

Settings StudyRunner::settings_of(const Run& run) const {
  return read_settings(options_.run, json::object(), change_for(run));
}

ShootSet StudyRunner::shoots(const Run& run, TestSet set) {
  MomentOptions moments = settings_of(run).moments;
  if (set == TestSet::kEdited) return test_videos(moments);
  if (run.other_history)
    moments.history = moments.history == HistoryRule::kPaper ? HistoryRule::kEnded : HistoryRule::kPaper;
  return test_takes_.shoots(moments);
}

const ShootSet& StudyRunner::test_videos(const MomentOptions& moments) {
  const auto [entry, is_new] = test_videos_.try_emplace(moments.labels);
  ShootSet& videos = entry->second;
  if (!is_new) return videos;
  videos = corpus_shoots(test_corpus_, moments, plan_.test_labels);
  const size_t seen = std::erase_if(
      videos.keys, [&](const std::string& key) { return std::ranges::binary_search(corpus_.keys(), key); });
  if (videos.keys.empty())
    fail_in(plan_.test_labels, "labels only videos of the training corpus; label those of another");
  if (seen > 0) spdlog::warn("leaving out the {} that the training corpus has too", counted(seen, "test video"));
  return videos;
}

fs::path StudyRunner::trained(const Run& run) {
  fs::path folder = direct_path(options_.output) / "models" / run.name;
  if (!trained_.insert(run.name).second) return folder;
  const fs::path detector = run.kind == Run::Kind::kSelector ? trained({}) : fs::path();
  spdlog::info("Model {}", run.name);
  if (run.kind == Run::Kind::kDetector) {
    train_detector({.corpus = plan_.corpus, .output = folder, .run = options_.run}, change_for(run));
  } else {
    finetune({.takes = {plan_.train_views, plan_.takes},
              .detector = detector,
              .samples = run.labels,
              .output = folder,
              .run = options_.run},
             change_for(run));
  }
  return folder;
}

ScorerFactory StudyRunner::baseline(const std::string& name) {
  const SampleOptions& sample = settings().sample;
  if (name == "clip-viewselect") return view_select_baseline(embedder(), sample.ahead);
  for (const ScorerFactory& naive : naive_baselines(options_.run.seed)) {
    if (naive.name() == name) return naive;
  }
  if (!retrievers_.contains(name)) {
    const RetrievalOptions retrieval{retrieval_inputs().at(name), sample.ahead, sample.narration_span};
    const int size = settings().retrieval.samples;
    retrievers_.emplace(name, retrieval_baseline(gather_bank(corpus_shoots(corpus_, settings().moments), size,
                                                             options_.run.seed, embedder(), retrieval),
                                                 embedder(), retrieval));
  }
  return retrievers_.at(name);
}

const std::vector<SwitchPrediction>& StudyRunner::predictions(const Run& run, TestSet set) {
  const std::string name = fmt::format("{}{}.{}", run.name, run.other_history ? "-other-history" : "",
                                       set == TestSet::kEdited ? "edited" : "takes");
  if (predictions_.contains(name)) return predictions_[name];
  const Settings settings = settings_of(run);
  const ShootSet test = shoots(run, set);
  const fs::path model = run.kind == Run::Kind::kBaseline ? fs::path() : trained(run) / StoredModel::kFileName;
  json basis{fingerprint(test), options_.run.seed, settings.stored("sample"), settings.stored("dataset"),
             context_.compute.precision()};
  if (!model.empty()) basis.push_back(context_.cache.key_of(model));
  if (uses_clip(run))
    basis.push_back({embedder().identity().cache_key(), settings.stored("retrieval"), corpus_.keys()});

  // A second file records what the predictions were made from.
  const fs::path file = direct_path(options_.output) / "predictions" / (name + ".csv"),
                 receipt = file.string() + ".basis";
  const auto receipt_text = [&] { return hash_bytes(basis.dump() + read_text(file)); };
  if (!fs::exists(file) || !fs::exists(receipt) || read_text(receipt) != receipt_text()) {
    const ScorerFactory scorer =
        model.empty() ? baseline(run.name)
                      : ScorerFactory(StoredModel::read(model), settings.scorer(context_.compute)).without_ratings();
    write_file(file, to_predictions_csv(run_scorer(scorer, test, ranks_of(options_.run))));
    write_file(receipt, receipt_text());
  }
  return predictions_[name] = read_predictions(file);
}

}  // namespace sav
