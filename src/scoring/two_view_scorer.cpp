#include "scoring/two_view_scorer.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/log_odds.h"

namespace sav {
namespace {

/// The values of CameraScore::reason_kind.
constexpr int kRivalIsFaulty = 0, kIsAddressed = 1, kViewIsPreferred = 2, kBestOfItsView = 3;

/// Away from 0 and 1, so that no one step decides an edit.
double clamped(double probability) {
  constexpr double kLeast = 1e-4;
  return std::clamp(probability, kLeast, 1 - kLeast);
}

}  // namespace

struct TwoViewScorer::Rated {
  std::vector<CameraRating> ratings;  ///< By camera.
  ViewQuery query;                    ///< With the best camera of each view.
  double p_ego = 0;

  [[nodiscard]] bool has_both_views() const { return query.ego_camera >= 0 && query.exo_camera >= 0; }
  [[nodiscard]] int best(View view) const { return view == View::kEgo ? query.ego_camera : query.exo_camera; }
};

TwoViewScorer::Rated TwoViewScorer::rate_cameras(const Query& query) const {
  Rated rated{std::vector<CameraRating>(shoot_.cameras.size()), {query.span.begin, query.history}};
  for (const int camera : query.cameras) {
    if (rate_camera_) rated.ratings[camera] = rate_camera_(camera, query.span.middle());
    int& best = shoot_.cameras[camera].view == View::kEgo ? rated.query.ego_camera : rated.query.exo_camera;
    if (best < 0 || rated.ratings[camera].merit > rated.ratings[best].merit) best = camera;
  }
  return rated;
}

std::vector<std::vector<CameraScore>> TwoViewScorer::score(std::span<const Query> queries) {
  std::vector<Rated> rated;
  std::vector<ViewQuery> asked;
  for (const Query& query : queries) {
    if (rated.emplace_back(rate_cameras(query)).has_both_views()) asked.push_back(rated.back().query);
  }
  const std::vector<float> answers = asked.empty() ? std::vector<float>() : model_->p_ego(asked);

  std::vector<std::vector<CameraScore>> scores(queries.size());
  for (size_t i = 0, answer = 0; i < queries.size(); ++i) {
    if (rated[i].has_both_views()) {
      rated[i].p_ego = clamped(logistic(logit(clamped(answers.at(answer++))) + queries[i].close_up_bias));
    }
    for (const int camera : queries[i].cameras) scores[i].push_back(score_camera(queries[i], rated[i], camera));
  }
  return scores;
}

CameraScore TwoViewScorer::score_camera(const Query& query, const Rated& rated, int camera) const {
  const View view = shoot_.cameras[camera].view;
  const CameraRating& own = rated.ratings[camera];
  const bool has_choice = rated.has_both_views();
  const double p_view = has_choice ? (view == View::kEgo ? rated.p_ego : 1 - rated.p_ego) : 0.5;
  const double value = (has_choice ? std::log(p_view) : 0) + own.merit;

  // The camera that would be shown instead: the best of the other view, or else the best other one.
  int rival = rated.best(view == View::kEgo ? View::kExo : View::kEgo);
  for (const int other : query.cameras) {
    if (has_choice || other == camera) continue;
    if (rival < 0 || rated.ratings[other].merit > rated.ratings[rival].merit) rival = other;
  }
  CameraScore score{.value = value, .is_good = own.is_good};
  if (rival < 0) return score;

  const CameraRating& theirs = rated.ratings[rival];
  score.confidence = logistic(logit(p_view) + own.merit - theirs.merit);
  const std::string_view kind = view == View::kEgo ? "close-up" : "wide";
  const auto because = [&](int reason_kind, std::string_view reason) {
    score.reason = reason;
    score.reason_kind = reason_kind;
    return score;
  };
  if (p_view >= 0.5 && !own.virtue.empty()) return because(kIsAddressed, own.virtue);
  const bool avoids_fault = !theirs.fault.empty() && own.fault.empty();
  if (avoids_fault && own.merit - theirs.merit > std::abs(logit(p_view))) {
    return because(kRivalIsFaulty, fmt::format("{} {}", shoot_.cameras[rival].name, theirs.fault));
  }
  if (p_view > 0.5) {
    const std::string words = model_->explain(rated.query, view);
    return because(kViewIsPreferred, words.empty() ? fmt::format("{} view preferred", kind) : words);
  }
  if (score.confidence < 0.5) return score;
  return own.merit < rated.ratings[rated.best(view)].merit
             ? score
             : because(kBestOfItsView, fmt::format("best {} camera", kind));
}

std::vector<float> TwoViewScorer::p_ego(std::span<const ViewQuery> queries) {
  std::vector<float> answers = model_->p_ego(queries);
  for (size_t i = 0; rate_camera_ && i < queries.size(); ++i) {
    const float ego = answers[i] * std::exp(rate_camera_(queries[i].ego_camera, queries[i].time).merit);
    const float exo = (1 - answers[i]) * std::exp(rate_camera_(queries[i].exo_camera, queries[i].time).merit);
    answers[i] = ego / (ego + exo);
  }
  return answers;
}

}  // namespace sav
