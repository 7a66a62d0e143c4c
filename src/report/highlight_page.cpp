#include "report/highlight_page.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/segments.h"
#include "report/page_template.h"

namespace sav {
namespace {

constexpr int kTimeMarks = 6;

/// x is in seconds, and y runs down from the track's best score at 0 to its floor at 1.
std::string track_svg(const ScoreTrack& track, const std::vector<bool>& wanted, Segments segments) {
  const auto [least, most] = std::ranges::minmax(track.scores);
  std::string behind, kept, dropped;
  for (int64_t i = 0; i < segments.count(); ++i) {
    const TimeSpan span = segments.span(i);
    const auto bar = [&](double top) {
      return fmt::format("M{:g} 1V{:.3f}H{:g}V1", to_seconds(span.begin), top, to_seconds(span.end));
    };
    if (wanted[i]) behind += bar(0);
    (track.kept[i] ? kept : dropped) += bar(most > least ? 0.97 * (most - track.scores[i]) / (most - least) : 0.5);
  }
  return fmt::format(R"(<svg viewBox="0 0 {:g} 1" preserveAspectRatio="none"><path class="wanted" d="{}"/>)"
                     R"(<path class="dropped" d="{}"/><path class="kept" d="{}"/></svg>)",
                     to_seconds(segments.duration), behind, dropped, kept);
}

std::string strip_html(const ScoreStrip& strip) {
  std::string html = fmt::format(R"(<div class="strip"><h3>{}</h3><div class="stills">)", escape_html(strip.name));
  for (const std::string& url : strip.frame_urls) html += fmt::format(R"(<img src="{}" alt="">)", escape_html(url));
  html += "</div>";
  for (const ScoreTrack& track : strip.tracks) {
    html += fmt::format("<div>{}<small>{}</small></div>{}\n", escape_html(track.name), escape_html(track.remark),
                        track_svg(track, strip.tracks.front().kept, {strip.duration}));
  }
  html += R"(<div class="times">)";
  for (int i = 0; i <= kTimeMarks; ++i) html += "<small>" + format_time(strip.duration * i / kTimeMarks) + "</small>";
  return html + "</div></div>\n";
}

std::string grid_html(const std::vector<std::vector<std::string>>& rows) {
  std::string html = "<table><thead>";
  for (const std::vector<std::string>& row : rows) {
    const bool is_head = &row == &rows.front();
    html += "<tr>";
    for (const std::string& cell : row) {
      html += fmt::format("<{0}>{1}</{0}>", is_head || &cell == &row.front() ? "th" : "td", escape_html(cell));
    }
    html += is_head ? "</tr></thead><tbody>\n" : "</tr>\n";
  }
  return html + "</tbody></table>\n";
}

}  // namespace

std::string highlight_page_html(const std::vector<HighlightSection>& sections) {
  std::string html;
  for (const HighlightSection& section : sections) {
    html += fmt::format("<section><h2>{}</h2><p>{}</p>\n", escape_html(section.title), escape_html(section.note));
    if (!section.table.empty()) html += grid_html(section.table);
    if (section.curves) html += to_svg({*section.curves});
    for (const ScoreStrip& strip : section.strips) html += strip_html(strip);
    html += "</section>\n";
  }
  return fill_page("study/highlights", {{"sections", html}});
}

}  // namespace sav
