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

}  // namespace

StudyRunner::StudyRunner(const StudyPlan& plan, const StudyOptions& options)
    : plan_(plan),
      options_(options),
      corpus_(plan.corpus),
      test_corpus_(plan.test_corpus),
      context_(options.run, corpus_.info().settings) {
  StoredModel features{.source = plan.corpus, .kind = "detector", .encoders = corpus_.info().encoders};
  require_suited(features, corpus_.info().rate.num, test_corpus_);
  const ShootSet& videos = test_videos(settings().moments);
  if (plan.folds > 0) folds_ = split_folds(videos, plan.folds, options.run.seed, corpus_.keys());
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
       split_shoots(all, settings().switch_task.validation_share, /*test_share=*/0, options.run.seed, "take")
           .training.keys) {
    available_labels_ += std::ssize(all.load(key)->moments);
  }
}

const CLIPEmbedder& StudyRunner::embedder() {
  if (settings().retrieval.encoder.empty()) fail("CLIP-ViewSelect needs a CLIP model; name one as retrieval.encoder");
  return embedder_ ? *embedder_ : embedder_.emplace(settings().retrieval.encoder, context_.compute, context_.cache);
}

const CLIPEmbedder* StudyRunner::retrieval_embedder() {
  const std::string& name = settings().retrieval.encoder;
  if (lacks_clip_ || name.empty()) return nullptr;
  if (name != read_settings({}).retrieval.encoder) return &embedder();  // What the user has named must be there.
  const auto give_up = [&](const std::exception& error) {
    spdlog::warn("the retrieval baselines use the corpus's own features, since CLIP cannot be fetched: {}",
                 error.what());
    lacks_clip_ = true;
    return nullptr;
  };
  try {
    return &embedder();
  } catch (const Error& error) {
    return give_up(error);
  } catch (const SystemError& error) {
    return give_up(error);
  }
}

SettingsChange StudyRunner::change_for(const Run& run) const {
  // From scratch, nothing else would tell a selector which features the detector has.
  return [of_corpus = read_settings({}, corpus_.info().settings), change = run.change](Settings& settings) {
    const bool nvdec = settings.frames.nvdec;
    settings.frames = of_corpus.frames;
    settings.frames.nvdec = nvdec;
    settings.text = of_corpus.text;
    settings.teach.test_share = 0;  // A study has test videos of its own.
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

const ShootSet& StudyRunner::test_videos(MomentOptions moments) {
  // Pseudo-labels of another level would give other samples.
  if (plan_.test_labels.empty()) moments.labels = settings().moments.labels;
  const auto [entry, is_new] = test_videos_.try_emplace(moments.labels);
  ShootSet& videos = entry->second;
  if (!is_new) return videos;
  videos = corpus_shoots(test_corpus_, moments, plan_.test_labels);
  const size_t seen = std::erase_if(videos.keys, [&](const std::string& key) {
    return plan_.folds == 0 && std::ranges::binary_search(corpus_.keys(), key);
  });
  const fs::path& source = plan_.test_labels.empty() ? plan_.test_corpus : plan_.test_labels;
  if (videos.keys.empty()) fail_in(source, "has only videos of the training corpus; test on others, or use \"folds\"");
  require_switches(videos, source);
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

const FoldDetectors& StudyRunner::trained_by_fold(const Run& run) {
  if (!fold_detectors_.contains(run.name)) spdlog::info("Model {}", run.name);
  return fold_detectors_
      .try_emplace(run.name, plan_.corpus, folds_, direct_path(options_.output) / "models" / run.name, options_.run,
                   change_for(run))
      .first->second;
}

ScorerFactory StudyRunner::baseline(const std::string& name, const std::set<std::string>& left_out) {
  const SampleOptions& sample = settings().sample;
  if (name == "clip-viewselect") return view_select_baseline(embedder(), sample.ahead);
  for (const ScorerFactory& naive : naive_baselines(options_.run.seed)) {
    if (naive.name() == name) return naive;
  }
  if (left_out.empty() && retrievers_.contains(name)) return retrievers_.at(name);
  const RetrievalOptions options{retrieval_inputs().at(name), sample.ahead, sample.narration_span,
                                 retrieval_embedder()};
  ShootSet videos = corpus_shoots(corpus_, settings().moments);
  std::erase_if(videos.keys, [&](const std::string& key) { return left_out.contains(key); });
  ScorerFactory retriever =
      retrieval_baseline(gather_bank(videos, settings().retrieval.samples, options_.run.seed, options), options);
  if (left_out.empty()) retrievers_.emplace(name, retriever);
  return retriever;
}

std::vector<fs::path> StudyRunner::model_files(const Run& run, bool by_fold) {
  if (run.kind == Run::Kind::kBaseline) return {};
  return by_fold ? trained_by_fold(run).model_files() : std::vector{trained(run) / StoredModel::kFileName};
}

std::vector<SwitchPrediction> StudyRunner::predict(const Run& run, const ShootSet& test, bool by_fold) {
  Ranks& ranks = ranks_of(options_.run);
  if (run.kind != Run::Kind::kBaseline) {
    const ScorerOptions scorer = settings_of(run).scorer(context_.compute);
    return by_fold ? trained_by_fold(run).predict(test, scorer, ranks)
                   : run_scorer(ScorerFactory::for_predicting(StoredModel::read(trained(run)), scorer), test, ranks);
  }
  if (!by_fold) return run_scorer(baseline(run.name), test, ranks);
  std::vector<ScorerFactory> baselines;
  for (const std::set<std::string>& fold : folds_) baselines.push_back(baseline(run.name, fold));
  return run_scorer(sav::by_fold(folds_, baselines), test, ranks);
}

const std::vector<SwitchPrediction>& StudyRunner::predictions(const Run& run, TestSet set) {
  const std::string name = fmt::format("{}{}.{}", run.name, run.other_history ? "-other-history" : "",
                                       set == TestSet::kEdited ? "edited" : "takes");
  if (predictions_.contains(name)) return predictions_[name];
  const Settings settings = settings_of(run);
  const ShootSet test = shoots(run, set);
  const bool by_fold = set == TestSet::kEdited && !folds_.empty();
  json basis{fingerprint(test),           options_.run.seed,        settings.stored("sample"),
             settings.stored("dataset"),  settings.stored("teach"), folds_,
             context_.compute.precision()};
  for (const fs::path& model : model_files(run, by_fold)) basis.push_back(context_.cache.key_of(model));
  if (run.name == "clip-viewselect" || retrieval_inputs().contains(run.name)) {
    const CLIPEmbedder* clip = retrieval_embedder();
    basis.push_back(
        {clip != nullptr ? clip->identity().cache_key() : "", settings.stored("retrieval"), corpus_.keys()});
  }

  // A second file records what the predictions were made from.
  const fs::path file = direct_path(options_.output) / "predictions" / (name + ".csv"),
                 receipt = file.string() + ".basis";
  const auto receipt_text = [&] { return hash_bytes(basis.dump() + read_text(file)); };
  if (!fs::exists(file) || !fs::exists(receipt) || read_text(receipt) != receipt_text()) {
    write_file(file, to_predictions_csv(predict(run, test, by_fold)));
    write_file(receipt, receipt_text());
  }
  return predictions_[name] = read_predictions(file);
}

}  // namespace sav
