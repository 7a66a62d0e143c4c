#include "train/switch_task.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <ranges>

#include <ATen/ATen.h>

#include "core/progress.h"
#include "metrics/switch_metrics.h"
#include "models/switch_scorer.h"

namespace sav {

SwitchTask::Pool::Pool(Recordings source) : recordings(std::move(source)), counts_before{{{0}, {0}}} {
  Progress progress("Counting samples", std::ssize(recordings.keys));
  for (const std::string& key : recordings.keys) {
    const std::shared_ptr<const Recording> recording = recordings.load(key);
    for (const bool switches : {false, true}) {
      counts_before[switches].push_back(total(switches) +
                                        std::ranges::count(recording->moments, switches, &Moment::is_switch));
    }
    progress.advance();
  }
}

SwitchTask::SwitchTask(const SwitchModel& model, Recordings training, Recordings validation,
                       const SwitchTaskOptions& options)
    : model_(model), training_(std::move(training)), validation_(std::move(validation)), options_(options) {}

TensorMap SwitchTask::draw_samples(int count, uint64_t seed) const {
  std::mt19937_64 random(seed);
  const bool balanced = options_.balance_switches && training_.total(false) > 0 && training_.total(true) > 0;
  std::vector<std::vector<Token>> samples;
  std::vector<int64_t> targets;
  for (int i = 0; i < count; ++i) {
    const bool switches = balanced ? random() % 2 == 1 : std::cmp_less(random() % sample_count(), switch_count());
    const std::vector<int64_t>& before = training_.counts_before[switches];
    const auto index = static_cast<int64_t>(random() % before.back());
    const size_t which = std::ranges::upper_bound(before, index) - before.begin() - 1;
    const std::shared_ptr<const Recording> recording = training_.recordings.load(training_.recordings.keys[which]);
    auto of_its_kind =
        recording->moments | std::views::filter([&](const Moment& moment) { return moment.is_switch() == switches; });
    const Moment& moment = *std::ranges::next(of_its_kind.begin(), index - before[which]);
    samples.push_back(
        build_sample(recording->scene, recording->query(moment, options_.sample.memory()), options_.sample));
    targets.push_back(static_cast<int64_t>(moment.target));
  }
  TensorMap batch = collate(samples);
  batch["target"] = at::tensor(targets);
  return batch;
}

std::vector<TensorMap> SwitchTask::draw(uint64_t seed) const {
  std::mt19937_64 random(seed);
  std::vector<TensorMap> parts;
  for (int left = options_.batch; left > 0; left -= options_.micro_batch) {
    parts.push_back(draw_samples(std::min(left, options_.micro_batch), random()));
  }
  return parts;
}

at::Tensor SwitchTask::loss(const TensorMap& part) const {
  const at::Tensor logits = model_.logits(part, /*training=*/true);
  const at::Tensor targets = part.at("target").to(logits.device(), /*non_blocking=*/true);
  return at::cross_entropy_loss(logits, targets, {}, at::Reduction::Sum) / options_.batch;
}

Validation SwitchTask::validate() const {
  std::vector<SwitchPrediction> predictions;
  double loss = 0;
  int64_t scored = 0;
  std::array<int64_t, 2> seen{};
  for (const std::string& key : validation_.recordings.keys) {
    const std::shared_ptr<const Recording> recording = validation_.recordings.load(key);
    std::vector<Moment> moments;
    std::vector<Query> queries;
    for (const Moment& moment : recording->moments) {
      // Each kind gets half of the budget, evenly spread, since each is half of the score.
      const int64_t stride = 1 + 2 * validation_.total(moment.is_switch()) / (options_.validation_samples + 1);
      if (seen[moment.is_switch()]++ % stride != 0) continue;
      moments.push_back(moment);
      queries.push_back(recording->query(moment, options_.sample.memory()));
    }
    const std::vector<float> p_ego = SwitchScorer(model_, options_.sample, recording->scene).score(queries);
    for (size_t i = 0; i < moments.size(); ++i, ++scored) {
      loss += Prediction{moments[i].target, p_ego[i]}.loss();
      if (moments[i].previous) predictions.push_back({{moments[i].target, p_ego[i]}, *moments[i].previous});
    }
  }
  const Scores scores = score_switches(predictions).balanced;
  Validation validation{scores.auc.value.value_or(-loss / scored), {{"validation_loss", loss / scored}}};
  if (scores.auc.value) {
    validation.figures.update(
        {{"accuracy", *scores.accuracy.value}, {"auc", *scores.auc.value}, {"ap", *scores.ap.value}});
  }
  return validation;
}

}  // namespace sav
