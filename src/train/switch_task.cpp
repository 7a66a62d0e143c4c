#include "train/switch_task.h"

#include <algorithm>
#include <ranges>

#include <ATen/ATen.h>

#include "core/seeds.h"
#include "metrics/switch_metrics.h"
#include "nn/transfer.h"

namespace sav {

SwitchTask::Pool::Pool(ShootSet source) : shoots(std::move(source)), counts_before{{{0}, {0}}} {
  for (const std::string& key : shoots.keys) {
    const ShootSummary summary = shoots.summary(key);
    for (const bool switches : {false, true})
      counts_before[switches].push_back(total(switches) + summary.moments[switches]);
  }
}

SwitchTask::SwitchTask(const SwitchModel& model, ShootSet training, ShootSet validation, const SampleOptions& sample,
                       const SwitchTaskOptions& options, Ranks& ranks)
    : model_(model),
      training_(std::move(training)),
      validation_(std::move(validation)),
      sample_(sample),
      options_(options),
      ranks_(ranks) {}

TensorMap SwitchTask::draw(std::span<const uint64_t> seeds, int64_t /*step*/) const {
  const bool balanced = options_.balance_switches && training_.total(false) > 0 && training_.total(true) > 0;
  std::vector<std::vector<Token>> samples;
  std::vector<int64_t> targets;
  std::vector<uint64_t> dropout_seeds;
  for (const uint64_t seed : seeds) {
    const uint64_t kind = derived_seed(seed, 0);
    const bool switches = balanced ? kind % 2 == 1 : std::cmp_less(kind % sample_count(), switch_count());
    const std::vector<int64_t>& before = training_.counts_before[switches];
    const auto index = static_cast<int64_t>(derived_seed(seed, 1) % before.back());
    const size_t which = std::ranges::upper_bound(before, index) - before.begin() - 1;
    const std::shared_ptr<const LabelledShoot> labelled = training_.shoots.load(training_.shoots.keys[which]);
    auto of_its_kind =
        labelled->moments | std::views::filter([&](const Moment& moment) { return moment.is_switch() == switches; });
    const Moment& moment = *std::ranges::next(of_its_kind.begin(), index - before[which]);
    samples.push_back(build_sample(labelled->analyzed, labelled->query(moment, sample_.memory()), sample_));
    targets.push_back(static_cast<int64_t>(moment.target));
    dropout_seeds.push_back(derived_seed(seed, 2));
  }
  TensorMap batch = collate(samples, dropout_seeds);
  batch["target"] = at::tensor(targets);
  return batch;
}

at::Tensor SwitchTask::loss(const TensorMap& samples) const {
  const at::Tensor logits = model_.logits(samples);
  return at::cross_entropy_loss(logits, upload(samples.at("target"), logits.device()), {}, at::Reduction::Sum);
}

Validation SwitchTask::validate() const {
  struct Scored {
    Prediction prediction;
    std::optional<View> previous;
  };
  std::vector<Scored> mine;
  const std::vector<std::string>& keys = validation_.shoots.keys;
  for (const std::string& key : ranks_.share(keys)) {
    const auto seen_before = [&](bool switches) { return validation_.counts_before[switches][&key - keys.data()]; };
    std::array seen{seen_before(false), seen_before(true)};
    const std::shared_ptr<const LabelledShoot> labelled = validation_.shoots.load(key);
    std::vector<Moment> moments;
    std::vector<ViewQuery> queries;
    for (const Moment& moment : labelled->moments) {
      // Each kind gets half of the budget, evenly spread, since each is half of the score.
      const int64_t stride = 1 + 2 * validation_.total(moment.is_switch()) / (options_.validation_samples + 1);
      if (seen[moment.is_switch()]++ % stride != 0) continue;
      moments.push_back(moment);
      queries.push_back(labelled->query(moment, sample_.memory()));
    }
    const std::vector<float> p_ego = model_.p_ego(labelled->analyzed, queries, sample_);
    for (size_t i = 0; i < moments.size(); ++i) mine.push_back({{moments[i].target, p_ego[i]}, moments[i].previous});
  }

  const std::vector<Scored> all = ranks_.gather(mine);
  std::vector<SwitchPrediction> predictions;
  double loss = 0;
  for (const Scored& scored : all) {
    loss += scored.prediction.loss() / all.size();
    if (scored.previous) predictions.push_back({scored.prediction, *scored.previous});
  }
  const Scores scores = score_switches(predictions).balanced;
  Validation validation{scores.auc.value.value_or(-loss), {{"validation_loss", loss}}};
  if (scores.auc.value) {
    validation.figures.update(
        {{"accuracy", *scores.accuracy.value}, {"auc", *scores.auc.value}, {"ap", *scores.ap.value}});
  }
  return validation;
}

}  // namespace sav
