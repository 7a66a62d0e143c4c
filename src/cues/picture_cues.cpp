#include "cues/picture_cues.h"

#include <algorithm>
#include <bit>
#include <functional>

#include <ATen/ATen.h>

#include "core/quantile.h"
#include "nn/values.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

int64_t half_second_at(FrameRate rate) { return std::max<int64_t>(1, rate.nearest_frame(500ms)); }

/// The mean over `reach` samples to each side.
at::Tensor smoothed(const at::Tensor& values, int64_t reach) {
  return at::avg_pool1d(values.view({1, -1}), 2 * reach + 1, /*stride=*/1, reach, /*ceil_mode=*/false,
                        /*count_include_pad=*/false)[0];
}

/// Rows `steps` later; the last row stands in for those past the end.
at::Tensor later(const at::Tensor& rows, int64_t steps) {
  return rows.index_select(0, (at::arange(rows.size(0)) + steps).clamp_max(rows.size(0) - 1));
}

/// FrameCues::action_change, over `reach` samples to each side.
at::Tensor action_change(const at::Tensor& subjects, int64_t reach) {
  const at::Tensor padded = at::constant_pad_nd(subjects.to(at::kFloat).t(), {reach, reach});
  const at::Tensor means = unit_rows(at::avg_pool1d(padded, reach, /*stride=*/1).t());
  const int64_t count = subjects.size(0);
  at::Tensor change = 1 - (means.narrow(0, 0, count) * means.narrow(0, reach, count)).sum(1);
  change[0] = 0;
  return change;
}

void add_people(const at::Tensor& people, int64_t reach, ClipCues& cues) {
  at::Tensor columns = people.t().clone();
  for (int column = 0; column < kFirstPlaceColumn; ++column) {
    columns[column] = smoothed(columns[column].contiguous(), reach);
  }
  const std::vector<float> values = to_values(columns.t());
  std::array<float, kPeopleColumns> row{};
  for (size_t i = 0; i < cues.size(); ++i) {
    std::copy_n(&values[i * row.size()], row.size(), row.begin());
    cues[i].people = std::bit_cast<People>(row);
  }
}

}  // namespace

ClipCues picture_cues(const FrameFeatures& frames, FrameRate rate, const ViewClassifier& classifier) {
  const int64_t half_second = half_second_at(rate);
  const at::Tensor inputs = ViewClassifier::inputs(frames);
  ClipCues cues(frames.size());
  const auto fill = [&](float FrameCues::* field, const at::Tensor& column) {
    const std::vector<float> values = to_values(column);
    for (size_t i = 0; i < cues.size(); ++i) cues[i].*field = values[i];
  };
  fill(&FrameCues::view_logit, smoothed(classifier.head.logits(inputs), half_second));
  fill(&FrameCues::scene_change, scene_change(inputs, rate));
  fill(&FrameCues::brightness, frames.brightness);
  fill(&FrameCues::sharpness, frames.sharpness);
  // A stored change looks back from its frame, and a cue looks ahead.
  fill(&FrameCues::subject, smoothed(later(classifier.subject_likeness(frames), 1), 2 * half_second));
  fill(&FrameCues::motion, later(frames.motion, 1));
  fill(&FrameCues::activity, smoothed(later(frames.activity, 1), 2 * half_second));
  fill(&FrameCues::action_change, action_change(frames.subject, 3 * half_second));
  if (frames.people.defined()) add_people(frames.people, half_second, cues);
  return cues;
}

UsualCues usual_cues(const std::vector<ClipCues>& clips) {
  const auto quantile_of = [&](const auto& cue, double share = 0.5) {
    std::vector<double> values;
    for (const ClipCues& clip : clips) {
      for (const FrameCues& cues : clip) values.push_back(std::invoke(cue, cues));
    }
    return static_cast<float>(quantile(std::move(values), share));
  };
  return {.view_logit = quantile_of(&FrameCues::view_logit),
          .close_up = quantile_of([](const FrameCues& cues) { return cues.people.close_up; }),
          .motion = quantile_of(&FrameCues::motion),
          .action_change = quantile_of(&FrameCues::action_change),
          .most_work = quantile_of([](const FrameCues& cues) { return cues.people.work; }, 0.9)};
}

at::Tensor scene_change(const at::Tensor& unit_features, FrameRate rate) {
  const int64_t lag = half_second_at(rate);
  const int64_t pairs = unit_features.size(0) - lag;
  if (pairs < 1) return at::zeros({unit_features.size(0)});
  const at::Tensor change = 1 - (unit_features.narrow(0, 0, pairs) * unit_features.narrow(0, lag, pairs)).sum(1);
  const at::Tensor all = at::cat({change, change[-1].expand({lag})});
  // An editor cuts away before a swing and back once it has settled, so a lull between two swings is no use.
  return at::max_pool1d(all.view({1, -1}), 2 * lag + 1, /*stride=*/1, lag)[0];
}

}  // namespace sav
