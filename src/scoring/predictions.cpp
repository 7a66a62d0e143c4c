#include "scoring/predictions.h"

#include <algorithm>
#include <map>

#include "core/fail.h"
#include "core/progress.h"

namespace sav {

void require_suited(const StoredModel& model, int frames_per_second, const Corpus& corpus) {
  for (const auto& [input, identity] : corpus.info().encoders) {
    if (model.encoders.contains(input)) model.require_encoder(input, identity);
  }
  if (model.is_switch_model() && corpus.info().rate != FrameRate{frames_per_second, 1}) {
    fail_in(corpus.root(), "has {} frames a second, and the model takes {}; label it again with that frames.per_second",
            corpus.info().rate.num, frames_per_second);
  }
}

std::vector<Moment> test_moments(const LabelledShoot& labelled) {
  std::vector<Moment> moments = labelled.moments;
  std::erase_if(moments, [](const Moment& moment) { return !moment.previous; });
  return moments;
}

std::vector<SwitchPrediction> run_scorer(const ScorerFactory& factory, const ShootSet& shoots, Ranks& ranks) {
  return run_scorer([&](const std::string& /*key*/) -> const ScorerFactory& { return factory; }, shoots, ranks);
}

ScorerChoice by_fold(const Folds& folds, const std::vector<ScorerFactory>& factories) {
  return [&](const std::string& key) -> const ScorerFactory& {
    const auto fold = std::ranges::find_if(folds, [&](const auto& keys) { return keys.contains(key); });
    return fold == folds.end() ? factories.front() : factories[fold - folds.begin()];  // The former has no samples.
  };
}

std::vector<SwitchPrediction> run_scorer(const ScorerChoice& factory_for, const ShootSet& shoots, Ranks& ranks) {
  std::map<std::string, int> groups;
  for (const std::string& key : shoots.keys) groups.try_emplace(shoots.source_of(key), static_cast<int>(groups.size()));
  std::vector<SwitchPrediction> predictions;
  const std::span<const std::string> mine = ranks.share(shoots.keys);
  Progress progress(mine.empty() ? "Evaluating" : "Evaluating " + factory_for(mine.front()).name(), std::ssize(mine));
  for (const std::string& key : mine) {
    const int group = groups.at(shoots.source_of(key));
    const std::shared_ptr<const LabelledShoot> labelled = shoots.load(key);
    const std::vector<Moment> moments = test_moments(*labelled);
    TwoViewScorer scorer = factory_for(key).make(labelled->analyzed);
    std::vector<ViewQuery> queries;
    queries.reserve(moments.size());
    for (const Moment& moment : moments) queries.push_back(labelled->query(moment, scorer.memory()));
    const std::vector<float> p_ego = scorer.p_ego(queries);
    for (size_t i = 0; i < moments.size(); ++i)
      predictions.push_back({{moments[i].target, p_ego[i]}, *moments[i].previous, group});
    progress.advance();
  }
  predictions = ranks.gather(predictions);
  if (predictions.empty()) fail("there is no labelled moment with a known view before it to evaluate on");
  return predictions;
}

}  // namespace sav
