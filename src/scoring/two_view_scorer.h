#pragma once

#include <functional>
#include <memory>

#include "cues/camera_rating.h"
#include "director/scorer.h"
#include "scoring/view_model.h"

namespace sav {

/// Adapts a ViewModel to the director. A camera's score is its rating plus log P(its view), for which the model is
/// asked about the best-rated camera of each view.
class TwoViewScorer : public Scorer {
 public:
  using RateCamera = std::function<CameraRating(int camera, Time time)>;

  /// `shoot` must outlive this. Without `rate_camera`, all cameras are equally good.
  TwoViewScorer(const Shoot& shoot, std::shared_ptr<ViewModel> model, RateCamera rate_camera = {})
      : shoot_(shoot), model_(std::move(model)), rate_camera_(std::move(rate_camera)) {}

  [[nodiscard]] Time memory() const override { return model_->memory(); }
  std::vector<std::vector<CameraScore>> score(std::span<const Query> queries) override;
  /// For evaluation, where the labels name the two cameras: the probability that score() gives the close-up among them.
  std::vector<float> p_ego(std::span<const ViewQuery> queries);

 private:
  struct Rated;

  [[nodiscard]] Rated rate_cameras(const Query& query) const;
  [[nodiscard]] CameraScore score_camera(const Query& query, const Rated& rated, int camera) const;

  const Shoot& shoot_;
  std::shared_ptr<ViewModel> model_;
  RateCamera rate_camera_;
};

}  // namespace sav
