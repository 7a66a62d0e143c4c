#include "scoring/angle_scorer.h"

#include <algorithm>

namespace sav {

std::vector<std::vector<CameraScore>> AngleScorer::score(std::span<const Query> queries) {
  std::vector<std::vector<int>> cameras(queries.size());
  std::vector<Query> asked;
  for (size_t i = 0; i < queries.size(); ++i) {
    for (const int angle : queries[i].cameras) {
      if (angles_[angle].subject == Angle::Subject::kWhole) cameras[i].push_back(angles_[angle].camera);
    }
    Query& query = asked.emplace_back(queries[i].span, cameras[i], std::vector<Showing>(), queries[i].close_up_bias);
    for (const Showing& shown : queries[i].history) query.history.push_back({angles_[shown.camera].camera, shown.span});
  }
  const std::vector<std::vector<CameraScore>> by_camera = cameras_.score(asked);

  std::vector<std::vector<CameraScore>> scores(queries.size());
  for (size_t i = 0; i < queries.size(); ++i) {
    const Time middle = queries[i].span.middle();
    for (const int angle : queries[i].cameras) {
      CameraScore score = by_camera[i].at(std::ranges::find(cameras[i], angles_[angle].camera) - cameras[i].begin());
      if (cameras[i].size() == 1) score.reason = "only camera to show";
      scores[i].push_back(score_angle(std::move(score), angles_[angle], middle));
    }
  }
  return scores;
}

CameraScore AngleScorer::score_angle(CameraScore score, Angle angle, Time time) const {
  // No saving in cuts outweighs a frame of what the user chose, so only a hard rule undoes it.
  constexpr double kEmptyCrop = -8, kAgainstUser = -10'000;
  if (angle.subject != Angle::Subject::kWhole) {
    const std::optional<double> merit = rate_crop_(angle, time);
    score.value += merit.value_or(kEmptyCrop);
    score.is_good = score.is_good && merit;
    score.reason = angle.subject == Angle::Subject::kFace ? "punch-in on the face" : "punch-in on the work";
  }
  if (is_overruled_(angle, time)) {
    score.value += kAgainstUser;
    score.is_good = false;
  }
  return score;
}

}  // namespace sav
