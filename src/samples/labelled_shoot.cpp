#include "samples/labelled_shoot.h"

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "core/seeds.h"

namespace sav {
namespace {

/// Extends the last shot where it can.
void append(std::vector<Showing>& history, int camera, TimeSpan span) {
  if (span.empty()) return;
  if (!history.empty() && history.back().camera == camera && history.back().span.end == span.begin) {
    history.back().span.end = span.end;
  } else {
    history.push_back({camera, span});
  }
}

std::span<const LabelledSpan> overlapping(const std::vector<LabelledSpan>& labels, TimeSpan span) {
  using std::ranges::partition_point;
  return {partition_point(labels, [&](const LabelledSpan& label) { return label.span.end <= span.begin; }),
          partition_point(labels, [&](const LabelledSpan& label) { return label.span.begin < span.end; })};
}

/// The view that covers most of `span`, the earlier on a tie. Nothing unless all of it has a view.
std::optional<View> main_view(const std::vector<LabelledSpan>& labels, TimeSpan span) {
  const std::span<const LabelledSpan> parts = overlapping(labels, span);
  std::array<Time, 2> covered{};
  for (const LabelledSpan& part : parts) {
    if (!part.card) covered[static_cast<int>(part.view())] += part.span.overlap(span).length();
  }
  if (covered[0] + covered[1] < span.length()) return std::nullopt;
  return covered[0] == covered[1] ? parts.front().view() : static_cast<View>(covered[1] > covered[0]);
}

/// `windows` are in order of time.
std::vector<Showing> nearest_labels(std::span<const BestView> windows, TimeSpan span) {
  std::vector<Showing> history;
  const auto after =
      std::ranges::lower_bound(windows, span.begin, {}, [](const BestView& w) { return w.span.middle(); });
  Time begin = span.begin;
  for (size_t i = std::max<ptrdiff_t>(after - windows.begin() - 1, 0); i < windows.size() && begin < span.end; ++i) {
    const BestView& window = windows[i];
    const Time end =
        i + 1 < windows.size() ? TimeSpan{window.span.middle(), windows[i + 1].span.middle()}.middle() : span.end;
    append(history, window.view == View::kEgo ? window.ego_camera : window.exo_camera, span.overlap({begin, end}));
    begin = end;
  }
  return history;
}

std::span<const BestView> ended_by(const std::vector<BestView>& windows, Time time) {
  return {windows.begin(), std::ranges::upper_bound(windows, time, {}, [](const BestView& w) { return w.span.end; })};
}

std::vector<Moment> moments_of(const std::vector<LabelledSpan>& shown, const std::vector<LabelledSpan>& truth, Time end,
                               const MomentOptions& options) {
  std::set<Time> times;
  for (Time time = options.stride; time < end; time += options.stride) times.insert(time);
  for (size_t i = 1; i < shown.size(); ++i) {
    if (shown[i].view() != shown[i - 1].view()) times.insert(shown[i].span.begin);
  }
  std::vector<Moment> moments;
  for (const Time time : times) {
    const std::optional<View> target = main_view(truth, {time, time + options.ahead});
    // Far enough back for true labels whose times were rounded.
    const Time before = time - std::chrono::milliseconds(20);
    const std::optional<View> previous = main_view(truth, {before, before + Time(1)});
    if (target && previous) moments.push_back({time, *target, previous});
  }
  return moments;
}

}  // namespace

ShootSummary ShootSummary::of(const LabelledShoot& labelled) {
  ShootSummary summary{.fingerprint = labelled.analyzed.narration.spans.size()};
  for (const Moment& moment : labelled.moments) {
    ++summary.moments[moment.is_switch()];
    for (const int64_t field : {moment.time.count(), static_cast<int64_t>(moment.target), int64_t{moment.exo_camera}}) {
      summary.fingerprint = derived_seed(summary.fingerprint, field);
    }
  }
  return summary;
}

LabelledShoot label_edited_video(CorpusVideo video, FrameRate rate, const std::vector<LabelledSpan>& shown,
                                 const std::vector<LabelledSpan>& truth, const MomentOptions& options) {
  LabelledShoot labelled{.moments = moments_of(shown, truth, video.duration, options), .name = video.source.filename()};
  labelled.history = [shown](TimeSpan span) {
    std::vector<Showing> history;
    for (const LabelledSpan& label : overlapping(shown, span)) {
      if (!label.card) append(history, static_cast<int>(label.view()), label.span.overlap(span));
    }
    return history;
  };
  const Clip clip{{.path = video.source, .duration = video.duration}};
  labelled.analyzed = {.shoot = {{{"exo", View::kExo, {clip}}, {"ego", View::kEgo, {clip}}}},
                       .rate = rate,
                       .frames = {{video.frames}, {video.frames}},
                       .narration = std::move(video.narration)};
  return labelled;
}

LabelledShoot label_best_views(AnalyzedShoot analyzed, const std::vector<BestView>& labels,
                               const MomentOptions& options) {
  std::vector<BestView> windows;
  for (const BestView& label : labels) {
    const Time length = std::min(options.ahead, label.span.length());
    for (Time begin = label.span.begin; begin + length <= label.span.end; begin += options.stride) {
      windows.push_back({{begin, begin + length}, label.view, label.ego_camera, label.exo_camera});
    }
  }
  std::ranges::stable_sort(windows, {}, [](const BestView& window) { return window.span.end; });

  LabelledShoot labelled{std::move(analyzed)};
  for (const BestView& window : windows) {
    const std::span<const BestView> ended = ended_by(windows, window.span.begin);
    labelled.moments.push_back({window.span.begin, window.view,
                                ended.empty() ? std::nullopt : std::optional(ended.back().view), window.ego_camera,
                                window.exo_camera});
  }
  labelled.history = [windows = std::move(windows), rule = options.history](TimeSpan span) {
    return nearest_labels(rule == HistoryRule::kPaper ? windows : ended_by(windows, span.end), span);
  };
  return labelled;
}

LabelledShoot label_final_edit(AnalyzedShoot analyzed, const std::vector<Showing>& shown,
                               const CandidateFinder& candidate, const MomentOptions& options) {
  std::vector<LabelledSpan> views;
  views.reserve(shown.size());
  for (const Showing& shot : shown) {
    views.push_back({shot.span, analyzed.shoot.cameras[shot.camera].view == View::kEgo ? 1.F : 0.F});
  }
  LabelledShoot labelled{std::move(analyzed)};
  for (Moment moment : moments_of(views, views, shown.empty() ? Time{} : shown.back().span.end, options)) {
    moment.ego_camera = candidate(View::kEgo, {moment.time, moment.time + options.ahead});
    moment.exo_camera = candidate(View::kExo, {moment.time, moment.time + options.ahead});
    if (moment.ego_camera >= 0 && moment.exo_camera >= 0) labelled.moments.push_back(moment);
  }
  labelled.history = [shown](TimeSpan span) {
    std::vector<Showing> history;
    auto shot = std::ranges::partition_point(shown, [&](const Showing& past) { return past.span.end <= span.begin; });
    for (; shot != shown.end() && shot->span.begin < span.end; ++shot)
      append(history, shot->camera, shot->span.overlap(span));
    return history;
  };
  return labelled;
}

}  // namespace sav
