#include "scoring/starter/starter.h"

#include <algorithm>

#include "core/log_odds.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

// A clear sentence outweighs any picture; a doubtful one does not.
constexpr float kMaxPictureLogit = 2;
constexpr float kMaxWordsLogit = 3.5;
constexpr float kOpeningLogit = -3;
constexpr float kIdleLogit = -3;

/// What is said is often done just afterwards.
constexpr Time kWordsFade = 3s;

}  // namespace

std::vector<float> Starter::p_ego(std::span<const ViewQuery> queries) {
  std::vector<float> answers;
  answers.reserve(queries.size());
  for (const ViewQuery& query : queries) {
    const auto [picture, words, opening] = terms(query);
    answers.push_back(static_cast<float>(logistic(picture + words + opening)));
  }
  return answers;
}

std::string Starter::explain(const ViewQuery& query, View shown) const {
  const auto [picture, words, opening] = terms(query);
  if (shown == View::kEgo) {
    if (std::max(picture, words) <= 0) return {};
    return words > picture ? "the words call for a close-up" : "the close-up shows the work";
  }
  const double strongest = std::min({picture, words, opening});
  if (strongest >= 0) return {};
  if (strongest == opening) return "shows the place first";
  return strongest == words ? "the words are talk, not handiwork" : "the close-up shows no work";
}

Starter::Terms Starter::terms(const ViewQuery& query) const {
  // An edited video offers no candidates, so there the words alone decide.
  return {.picture = query.ego_camera < 0 ? 0 : options_.picture_weight * picture_logit(query.ego_camera, query.time),
          .words = options_.words_weight * words_logit(query.time),
          .opening = edit_start_ && query.time - *edit_start_ < options_.opening ? kOpeningLogit : 0};
}

float Starter::picture_logit(int camera, Time time) const {
  // The classifier is surer of some cameras than of others: an overhead camera is a close-up even of an empty table,
  // and a fisheye hardly ever. So a camera's usual picture is taken as mild evidence, and departures from it count.
  const float usual = cues_->usual()[camera].view_logit;
  const FrameCues& now = cues_->at(camera, time);
  const float likeness = now.view_logit - usual + std::clamp(usual, 0.5F, 1.5F);
  const float idle = kIdleLogit * ramp(now.activity, 0.03F, 0.01F);
  return std::clamp(likeness + idle, -kMaxPictureLogit, kMaxPictureLogit);
}

float Starter::words_logit(Time time) const {
  // A query stands for the moment that follows it, and cuts fall in the pause before a sentence.
  const Time heard = time + 250ms;
  const auto next = std::ranges::upper_bound(sentences_, heard, {},
                                             [](const ScoredSentence& sentence) { return sentence.span.begin; });
  if (next == sentences_.begin()) return 0;
  const ScoredSentence& last = *std::prev(next);
  const float fade = ramp(to_seconds(heard - last.span.end), to_seconds(kWordsFade), 0);
  return fade * std::clamp(last.logit, -kMaxWordsLogit, kMaxWordsLogit);
}

}  // namespace sav
