#include "metrics/evaluation_text.h"

#include <nlohmann/json.hpp>

#include "core/stored_format.h"
#include "metrics/score_text.h"

namespace sav {
namespace {

using Json = nlohmann::ordered_json;

constexpr StoredFormat kEvaluationFormat{"sav-evaluation", 1};

Json by_metric(const Scores& scores, Json (*describe)(const Score&)) {
  return {{"accuracy", describe(scores.accuracy)}, {"auc", describe(scores.auc)}, {"ap", describe(scores.ap)}};
}

Json values_and_count(const Scores& scores) {
  Json json = by_metric(scores, value_of);
  json["samples"] = scores.samples;
  return json;
}

}  // namespace

std::string to_table(std::span<const Evaluation> evaluations) {
  TextRows rows{{"Scorer", "Accuracy", "AUC", "AP", "Same view", "Switches"}};
  bool intervals = false;
  bool undefined = false;
  for (const auto& [scorer, scores, is_held_out] : evaluations) {
    rows.push_back({scorer, score_cell(scores.balanced.accuracy), score_cell(scores.balanced.auc),
                    score_cell(scores.balanced.ap), std::to_string(scores.same_view.samples),
                    std::to_string(scores.switches.samples)});
    intervals = intervals || scores.balanced.auc.interval;
    undefined = undefined || !scores.balanced.auc.value;
  }
  std::string text = aligned(rows) + "\nIn percent: the mean over same-view and switch samples. Chance is 50.\n";
  if (intervals) text += "Brackets hold 95% bootstrap intervals.\n";
  if (undefined) text += "A score is undefined unless each of the two kinds of sample has both views.\n";
  if (evaluations.empty()) return text;
  if (const std::string& why = evaluations.front().scores.why_no_interval; !why.empty()) text += why + '\n';
  if (!evaluations.front().is_held_out)
    text += "Training has used these samples, if only to choose a step, so the model's scores are not held out.\n";
  return text;
}

std::string to_json(std::span<const Evaluation> evaluations) {
  Json json = kEvaluationFormat.stamp();
  json.update(by_metric(evaluations.empty() ? Scores{} : evaluations.front().scores.balanced, value_of));
  json["scorers"] = Json::object();
  for (const auto& [scorer, scores, is_held_out] : evaluations) {
    Json& entry = json["scorers"][scorer] = values_and_count(scores.balanced);
    entry["intervals"] = by_metric(scores.balanced, interval_of);
    if (!scores.why_no_interval.empty()) entry["why_no_interval"] = scores.why_no_interval;
    entry["held_out"] = is_held_out;
    entry["same_view"] = values_and_count(scores.same_view);
    entry["switch"] = values_and_count(scores.switches);
  }
  // A scorer may be named after a folder, whose name need not be UTF-8.
  return json.dump(2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + '\n';
}

}  // namespace sav
