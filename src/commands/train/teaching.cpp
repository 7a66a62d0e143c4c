#include "commands/train/teaching.h"

#include <algorithm>

#include <ATen/ATen.h>

#include "scoring/next_view.h"
#include "scoring/predictions.h"
#include "train/logistic.h"

namespace sav {
namespace {

/// The keys come in a random order, so the first are a fair sample.
std::vector<std::string> first_with(int64_t switches, const ShootSet& shoots) {
  constexpr int64_t kMostMoments = 500'000;
  std::vector<std::string> keys;
  int64_t moments = 0;
  for (const std::string& key : shoots.keys) {
    if (switches <= 0 || moments >= kMostMoments) break;
    const ShootSummary summary = shoots.summary(key);
    switches -= summary.moments[1];
    moments += summary.moments[0] + summary.moments[1];
    keys.push_back(key);
  }
  return keys;
}

}  // namespace

void add_next_view_head(StoredModel& model, const Split& data, const Settings& settings, Ranks& ranks) {
  constexpr int64_t kEnoughSwitches = 2000;
  constexpr double kPenalty = 1;
  struct Sample {
    NextViewCues::Row cues{};
    View target{};
    bool is_switch = false;
  };
  ShootSet shoots = data.training;
  std::ranges::copy(data.validation.keys, std::back_inserter(shoots.keys));
  const std::vector<std::string> keys = first_with(kEnoughSwitches, shoots);
  std::vector<Sample> samples;
  for (const std::string& key : ranks.share(keys)) {
    const std::shared_ptr<const LabelledShoot> labelled = shoots.load(key);
    const NextViewCues cues(labelled->analyzed, model, settings.sample);
    for (const Moment& moment : labelled->moments) {
      samples.push_back({cues.at(labelled->query(moment, cues.memory())), moment.target, moment.is_switch()});
    }
  }
  ranks.barrier_without_timeout();
  samples = ranks.gather(samples);

  std::array<std::array<double, 2>, 2> counts{};  // By kind and target.
  for (const Sample& sample : samples) ++counts[sample.is_switch][static_cast<int>(sample.target)];
  if (counts[0][0] + counts[1][0] == 0 || counts[0][1] + counts[1][1] == 0) return;
  // As in the metric, both kinds of sample and both views weigh the same. The switches are what limits the evidence.
  const double each = std::max(counts[1][0] + counts[1][1], 1.0) / 2;
  std::vector<float> rows;
  std::vector<View> targets;
  std::vector<double> importance;
  for (const Sample& sample : samples) {
    std::ranges::copy(sample.cues, std::back_inserter(rows));
    targets.push_back(sample.target);
    importance.push_back(each / counts[sample.is_switch][static_cast<int>(sample.target)]);
  }
  const at::Tensor inputs = at::tensor(rows).view({-1, NextViewCues::kCount});
  const at::Tensor scale = inputs.square().mean(0).sqrt() + 1e-6;
  const LinearHead head = fit_logistic(inputs / scale, targets, kPenalty, importance);
  LinearHead{head.weight / scale, head.bias}.store(StoredModel::kNextViewHead, model.tensors);
}

std::optional<double> measure_network_weight(const StoredModel& model, const ShootSet& held_out,
                                             const ScorerOptions& options, Ranks& ranks) {
  constexpr int64_t kEnoughSwitches = 20'000;
  const ShootSet shoots = held_out.only(first_with(kEnoughSwitches, held_out));
  if (std::ranges::none_of(shoots.keys, [&](const std::string& key) { return shoots.summary(key).moments[1] > 0; }))
    return {};
  const auto predictions_at = [&](double weight) {
    StoredModel weighted = model;
    weighted.set_network_weight(weight);
    ScorerOptions mixed = options;
    mixed.alone = false;
    // A selector is judged as it edits. Edited videos have no cameras to choose among, so a detector cannot be.
    const bool predicts = model.kind == "detector" && (weight > 0 || model.has_next_view_head());
    return run_scorer(
        predicts ? ScorerFactory::for_predicting(weighted, mixed) : ScorerFactory::for_editing(weighted, mixed), shoots,
        ranks);
  };
  const std::vector<SwitchPrediction> with_network = predictions_at(1);
  return earned_weight(with_network, predictions_at(0));
}

}  // namespace sav
