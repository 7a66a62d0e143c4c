#include "metrics/highlight_text.h"

#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/stored_format.h"
#include "core/text.h"
#include "metrics/bootstrap.h"

namespace sav {
namespace {

using Json = nlohmann::ordered_json;

constexpr StoredFormat kEvaluationFormat{"sav-highlight-evaluation", 1};

Json agreement_json(const LabelAgreement& agreement) {
  return {{"alpha", value_of({agreement.alpha})},
          {"pairwise_f", value_of({agreement.pairwise_f})},
          {"tau", value_of({agreement.tau})},
          {"rho", value_of({agreement.rho})}};
}

Json by_figure(const HighlightScores& scores, Json (*describe)(const Score&)) {
  return {{"f_measure", describe(scores.f_measure)},
          {"pr_area", describe(scores.pr_area)},
          {"tau", describe(scores.tau)},
          {"rho", describe(scores.rho)}};
}

}  // namespace

std::string describe_labels(const HighlightSetEvaluation& set) {
  const std::string videos = counted(std::ssize(set.videos), "labelled video");
  const LabelAgreement& alike = set.agreement;
  if (!alike.pairwise_f) return videos + ", and none by two people or more.";
  return fmt::format("{}. Between people, Cronbach's alpha is {}, pairwise F {}, tau {} and rho {}.", videos,
                     score_cell({alike.alpha}, 3), score_cell({alike.pairwise_f}, 3), score_cell({alike.tau}, 3),
                     score_cell({alike.rho}, 3));
}

TextRows scorer_rows(const HighlightSetEvaluation& set) {
  TextRows rows{
      {"On " + counted(set.videos_tested, "video"), "F of top 15%", "PR area", "Kendall's tau", "Spearman's rho"}};
  for (const HighlightScores& scores : set.scorers) {
    rows.push_back({scores.scorer, score_cell(scores.f_measure), score_cell(scores.pr_area, 3),
                    score_cell(scores.tau, 3), score_cell(scores.rho, 3)});
  }
  return rows;
}

std::string to_table(std::span<const HighlightSetEvaluation> sets) {
  std::string text;
  bool intervals = false;
  for (const HighlightSetEvaluation& set : sets) {
    text += fmt::format("{}{}: {}\n", text.empty() ? "" : "\n", set.name, describe_labels(set));
    if (set.scorers.empty()) continue;
    text += "\n" + aligned(scorer_rows(set));
    intervals = intervals || set.scorers.front().f_measure.interval;
    if (std::cmp_less(set.videos_tested, kLeastBootstrapUnits))
      text += fmt::format("There are no intervals: they need {} videos.\n", kLeastBootstrapUnits);
  }
  return intervals ? text + "\nMeans over videos; brackets hold 95% bootstrap intervals.\n" : text;
}

std::string to_json(std::span<const HighlightSetEvaluation> sets) {
  Json json = kEvaluationFormat.stamp();
  for (const HighlightSetEvaluation& set : sets) {
    Json& entry = json["sets"][set.name] = {{"agreement", agreement_json(set.agreement)},
                                            {"videos_tested", set.videos_tested},
                                            {"scorers", Json::object()},
                                            {"videos", Json::object()}};
    for (const HighlightScores& scores : set.scorers) {
      (entry["scorers"][scores.scorer] = by_figure(scores, value_of))["intervals"] = by_figure(scores, interval_of);
    }
    for (const VideoLabelFacts& video : set.videos) {
      (entry["videos"][video.name] = agreement_json(video.agreement))
          .update({{"split", video.split},
                   {"frames", video.frames},
                   {"people", video.people},
                   {"score_sum", video.score_sum},
                   {"threshold", video.threshold},
                   {"highlight_frames", video.highlight_frames}});
    }
  }
  return json.dump(2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + '\n';
}

}  // namespace sav
