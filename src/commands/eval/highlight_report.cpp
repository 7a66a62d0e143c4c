#include "commands/eval/highlight_report.h"

#include <fmt/format.h>

#include "analysis/pixels.h"
#include "core/csv.h"
#include "core/interrupt.h"
#include "core/workers.h"
#include "media/picture/jpeg.h"
#include "metrics/highlight_text.h"
#include "report/highlight_page.h"

namespace sav {
namespace {

constexpr int kStripFrames = 12, kStripPixels = 90;

Plot precision_plot(const std::vector<HighlightTrial>& trials) {
  Plot plot{
      .title = "Precision, as the mean over videos", .x_label = "recall", .x_range = {{0, 1}}, .y_range = {{0, 1}}};
  for (const HighlightTrial& trial : trials) {
    PlotSeries& series = plot.series.emplace_back(PlotSeries{trial.scorer});
    for (const double precision : mean_measures(trial.measures).precisions) {
      series.points.push_back({(series.points.size() + 0.5) / SummaryMeasures::kRecallSteps, precision});
    }
  }
  return plot;
}

ScoreStrip strip_of(const TestedSet& set, size_t index) {
  throw_if_interrupted();
  const auto& [listed, media] = set.videos[index];
  ScoreStrip strip{listed->name, media.duration};
  VideoReader reader(media, {.threads = 1});
  for (int i = 0; i < kStripFrames; ++i) {
    const Time time = media.duration * (2 * i + 1) / (2 * kStripFrames);
    strip.frame_urls.push_back(jpeg_data_url(to_jpeg(reader.image_at(time, scaled_size(*media.video, kStripPixels)))));
  }
  const std::vector<double> means = segment_means(listed->labels.scores, {media.duration});
  strip.tracks.push_back({"labels", means, highlights_of(means)});
  for (const HighlightTrial& trial : set.trials) {
    if (trial.scores.empty()) continue;
    strip.tracks.push_back({trial.scorer, trial.scores[index], top_segments(trial.scores[index]),
                            fmt::format("F {:.1f}", 100 * trial.measures[index].f_measure)});
  }
  return strip;
}

}  // namespace

std::string highlight_scores_csv(const std::vector<TestedSet>& tested,
                                 const std::vector<HighlightSetEvaluation>& evaluations) {
  std::string csv = "set,scorer,video,start_s,end_s,score\n";
  for (size_t set = 0; set < tested.size(); ++set) {
    for (const HighlightTrial& trial : tested[set].trials) {
      for (size_t video = 0; video < trial.scores.size(); ++video) {
        const auto& [listed, media] = tested[set].videos[video];
        for (int64_t i = 0; const double score : trial.scores[video]) {
          const TimeSpan span = Segments{media.duration}.span(i++);
          csv += fmt::format("{},{},{},{},{},{}\n", text_cell(evaluations[set].name), text_cell(trial.scorer),
                             text_cell(listed->name), to_seconds(span.begin), to_seconds(span.end), score);
        }
      }
    }
  }
  return csv;
}

std::string highlight_report_html(const std::vector<TestedSet>& tested,
                                  const std::vector<HighlightSetEvaluation>& evaluations) {
  std::vector<HighlightSection> sections(tested.size());
  for (size_t i = 0; i < sections.size(); ++i) {
    HighlightSection& section = sections[i] = {evaluations[i].name, describe_labels(evaluations[i])};
    if (tested[i].videos.empty()) continue;
    section.table = scorer_rows(evaluations[i]);
    section.curves = precision_plot(tested[i].trials);
    section.strips.resize(tested[i].videos.size());
    for_each_index(section.strips.size(), [&](size_t video) { section.strips[video] = strip_of(tested[i], video); });
  }
  return highlight_page_html(sections);
}

}  // namespace sav
