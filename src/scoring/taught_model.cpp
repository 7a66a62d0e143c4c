#include "scoring/taught_model.h"

#include <algorithm>
#include <cmath>

#include "core/log_odds.h"

namespace sav {
namespace {

double bounded_logit(double probability) { return logit(std::clamp(probability, 1e-4, 1 - 1e-4)); }

}  // namespace

TaughtModel::Key TaughtModel::key_of(const ViewQuery& query) const {
  // Steps begin on whole frames, which may be just short of a multiple.
  const auto strides = static_cast<int64_t>(std::floor(to_seconds(query.time) / to_seconds(stride_) + 0.05));
  return {strides * stride_, query.ego_camera, query.exo_camera};
}

std::vector<float> TaughtModel::p_ego(std::span<const ViewQuery> queries) {
  std::vector<ViewQuery> asked;
  for (const ViewQuery& query : queries) {
    const auto [time, ego, exo] = key_of(query);
    if (!leans_.try_emplace({time, ego, exo}).second) continue;
    for (const int shown : {ego, exo}) asked.push_back({time, {{shown, {time - network_->memory(), time}}}, ego, exo});
  }
  const std::vector<float> after_each = network_->p_ego(asked);
  for (size_t i = 0; i < asked.size(); ++i) leans_.at(key_of(asked[i])) += weight_ * bounded_logit(after_each[i]) / 2;

  std::vector<float> answers = starter_->p_ego(queries);
  for (size_t i = 0; i < answers.size(); ++i) {
    answers[i] = static_cast<float>(logistic(bounded_logit(answers[i]) + leans_.at(key_of(queries[i]))));
  }
  return answers;
}

std::string TaughtModel::explain(const ViewQuery& query, View shown) const {
  const double lean = leans_.at(key_of(query)), starter = bounded_logit(starter_->p_ego({&query, 1}).front());
  const bool is_taught = shown == View::kEgo ? lean > starter : lean < starter;
  return is_taught ? "the model's edits show this view here" : starter_->explain(query, shown);
}

}  // namespace sav
