#include "pipeline/study/runner.h"

#include <algorithm>

#include "core/fail.h"
#include "core/files.h"
#include "core/output_set.h"
#include "core/text.h"
#include "corpus/content_hash.h"
#include "datasets/manifest.h"
#include "metrics/predictions_file.h"
#include "pipeline/corpus_recordings.h"
#include "pipeline/switch_settings.h"
#include "pipeline/switch_training.h"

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
      bench_(options.run, corpus_.info().settings) {
  StoredModel features{.source = plan.corpus, .kind = "detector", .encoders = corpus_.info().encoders};
  require_suited(features, Config({}, corpus_.info().settings), test_corpus_);
  test_videos(config());
  if (plan.test_views.empty()) return;

  if (!holds_egoexo4d(plan.takes)) add_classifier(features, {});
  const bool with_words = features.encoders.contains("text");
  test_takes_ = read_takes({plan.test_views, plan.takes}, bench_, features, with_words);
  if (plan.train_views.empty()) return;
  const Takes training = read_takes({plan.train_views, plan.takes}, bench_, features, with_words);
  for (const Take& take : test_takes_.takes) {
    if (std::ranges::count(training.takes, take.key, &Take::key) == 0) continue;
    fail_in(plan.test_views, "labels the take {}, as {} does; keep it in one of them", take.name,
            plan.train_views.string());
  }
  const Recordings all = training.recordings(history_rule(config()), moment_options(config()));
  for (const std::string& key : split_recordings(all, config(), options.run.seed, "take").training.keys) {
    available_labels_ += std::ssize(all.load(key)->moments);
  }
}

const ClipEmbedder& StudyRunner::embedder() { return embedder_ ? *embedder_ : embedder_.emplace(bench_); }

RunOptions StudyRunner::options_of(const Run& run) const {
  RunOptions options = options_.run;
  // From scratch, nothing else would tell a selector which features the detector has.
  for (const auto& [group, settings] : corpus_.info().settings.items()) {
    for (const auto& [key, value] : settings.items()) {
      options.settings.push_back(
          fmt::format("{}.{}={}", group, key, value.is_string() ? value.get<std::string>() : value.dump()));
    }
  }
  options.settings.insert(options.settings.end(), run.settings.begin(), run.settings.end());
  return options;
}

Recordings StudyRunner::recordings(const Run& run, TestSet set) {
  const Config settings(options_of(run));
  if (set == TestSet::kTakes) {
    const bool by_paper = (history_rule(settings) == HistoryRule::kPaper) != run.other_history;
    return test_takes_.recordings(by_paper ? HistoryRule::kPaper : HistoryRule::kEnded, moment_options(settings));
  }
  return test_videos(settings);
}

const Recordings& StudyRunner::test_videos(const Config& settings) {
  const auto [entry, is_new] = test_videos_.try_emplace(settings.text("sample.labels"));
  Recordings& videos = entry->second;
  if (!is_new) return videos;
  videos = corpus_recordings(test_corpus_, settings, plan_.test_labels);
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
    train_detector({.corpus = plan_.corpus, .output = folder, .run = options_of(run)});
  } else {
    finetune({.takes = {plan_.train_views, plan_.takes},
              .detector = detector,
              .samples = run.labels,
              .output = folder,
              .run = options_of(run)});
  }
  return folder;
}

NamedScorer StudyRunner::baseline(const std::string& name) {
  const SampleOptions sample = sample_options(config(), /*selector=*/false);
  if (name == "clip-viewselect") return view_select_baseline(embedder(), sample.ahead);
  for (const NamedScorer& naive : naive_baselines(options_.run.seed)) {
    if (naive.name == name) return naive;
  }
  if (!retrievers_.contains(name)) {
    const RetrievalOptions retrieval{retrieval_inputs().at(name), sample.ahead, sample.narration_span};
    const int size = config().whole("retrieval.samples", 1, 100'000'000);
    retrievers_[name] = retrieval_baseline(
        gather_bank(corpus_recordings(corpus_, config()), size, options_.run.seed, embedder(), retrieval), embedder(),
        retrieval);
  }
  return retrievers_[name];
}

const std::vector<SwitchPrediction>& StudyRunner::predictions(const Run& run, TestSet set) {
  const std::string name = fmt::format("{}{}.{}", run.name, run.other_history ? "-other-history" : "",
                                       set == TestSet::kEdited ? "edited" : "takes");
  if (predictions_.contains(name)) return predictions_[name];
  const Config settings(options_of(run));
  const Recordings test = recordings(run, set);
  const fs::path model = run.kind == Run::Kind::kBaseline ? fs::path() : trained(run) / StoredModel::kFileName;
  json basis{fingerprint(test), options_.run.seed, settings.at("sample"), settings.at("dataset"),
             bench_.compute.precision()};
  if (!model.empty()) basis.push_back(bench_.store.key_of(model));
  if (uses_clip(run)) basis.push_back({embedder().identity().essence(), settings.at("retrieval"), corpus_.keys()});

  // The second file says what the first was made from.
  const fs::path file = direct_path(options_.output) / "predictions" / (name + ".csv"),
                 receipt = file.string() + ".basis";
  const auto receipt_text = [&] { return hash_bytes(basis.dump() + read_text(file)); };
  if (!fs::exists(file) || !fs::exists(receipt) || read_text(receipt) != receipt_text()) {
    const StoredModel stored = model.empty() ? StoredModel() : StoredModel::read(model);
    const NamedScorer scorer = model.empty()
                                   ? baseline(run.name)
                                   : scorer_of(stored, Config(options_of(run), stored.settings), bench_.compute);
    write_file(file, to_predictions_csv(run_scorer(scorer, test)));
    write_file(receipt, receipt_text());
  }
  return predictions_[name] = read_predictions(file);
}

}  // namespace sav
