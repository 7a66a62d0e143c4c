#include "report/result_table.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/csv.h"
#include "report/page_template.h"

namespace sav {
namespace {

constexpr double kSignificant = 0.05;

struct Metric {
  const char *key, *name;
  Score Scores::* score;
};

constexpr std::array<Metric, 3> kMetrics{
    {{"accuracy", "Accuracy", &Scores::accuracy}, {"auc", "AUC", &Scores::auc}, {"ap", "AP", &Scores::ap}}};

/// One metric of a result.
struct Cell {
  Cell(const Result& result, size_t metric) : applies(result.scores.has_value()) {
    if (result.scores) score = *result.scores.*kMetrics[metric].score;
    if (result.p_values) p_value = (*result.p_values)[metric];
    if (result.paper) paper = (*result.paper)[metric];
  }

  [[nodiscard]] bool is_significant() const { return p_value.value_or(1) <= kSignificant; }

  bool applies;
  Score score;
  std::optional<double> p_value, paper;
};

std::string latex_text(std::string_view text) {
  static const std::map<char, const char*> special{{'\\', "\\textbackslash{}"},
                                                   {'~', "\\textasciitilde{}"},
                                                   {'^', "\\textasciicircum{}"},
                                                   {'<', "\\textless{}"},
                                                   {'>', "\\textgreater{}"},
                                                   {'|', "\\textbar{}"},
                                                   {'&', "\\&"},
                                                   {'%', "\\%"},
                                                   {'$', "\\$"},
                                                   {'#', "\\#"},
                                                   {'_', "\\_"},
                                                   {'{', "\\{"},
                                                   {'}', "\\}"},
                                                   {'[', "{[}"},
                                                   {'\n', " "}};
  std::string escaped;
  for (const char c : text) escaped += special.contains(c) ? special.at(c) : std::string(1, c);
  return escaped;
}

std::string latex_cell(const Cell& cell) {
  if (!cell.score.value) return "--";
  std::string text = fmt::format("{:.1f}{}", *cell.score.value, cell.is_significant() ? "$^*$" : "");
  if (const auto& range = cell.score.interval)
    text += fmt::format(" {{\\scriptsize ({:.1f}--{:.1f})}}", range->begin, range->end);
  return text;
}

std::string html_cell(const Cell& cell, bool with_paper) {
  std::string html = "<td>";
  if (cell.score.value) {
    html += fmt::format("<b>{:.1f}</b>", *cell.score.value);
  } else if (cell.applies) {
    html += "undefined";
  }
  if (cell.is_significant()) html += fmt::format(R"(<sup title="p = {:.3f}">*</sup>)", cell.p_value.value_or(1));
  if (const auto& range = cell.score.interval)
    html += fmt::format("<small>{:.1f}–{:.1f}</small>", range->begin, range->end);
  html += "</td>";
  if (with_paper)
    html += fmt::format(R"(<td class="paper">{}</td>)", cell.paper ? fmt::format("{:.1f}", *cell.paper) : "");
  return html;
}

}  // namespace

std::string to_csv(const ResultTable& table) {
  const auto number = [](std::optional<double> value) { return value ? fmt::format("{:.6g}", *value) : ""; };
  std::string csv = "model,test_set,metric,value,low,high,p_value,samples,paper_value\n";
  for (const ResultRow& row : table.rows) {
    for (size_t set = 0; set < table.test_sets.size(); ++set) {
      const Result& result = row.results[set];
      for (size_t metric = 0; result.scores && metric < kMetrics.size(); ++metric) {
        const Cell cell(result, metric);
        const std::optional<Interval<double>>& range = cell.score.interval;
        csv += fmt::format("{},{},{},{},{},{},{},{}\n", text_cell(row.name), text_cell(table.test_sets[set]),
                           kMetrics[metric].key, number(cell.score.value),
                           range ? number(range->begin) + "," + number(range->end) : ",", number(cell.p_value),
                           result.scores->samples, number(cell.paper));
      }
    }
  }
  return csv;
}

std::string to_latex(const ResultTable& table) {
  std::string sets, metrics;
  for (const std::string& set : table.test_sets) {
    sets += fmt::format(" & \\multicolumn{{3}}{{c}}{{{}}}", latex_text(set));
    for (const Metric& metric : kMetrics) metrics += fmt::format(" & {}", metric.name);
  }
  std::string latex = fmt::format(
      "% {}\n% In percent, with 95% intervals. A star marks p <= 0.05 against the row in bold.\n"
      "\\begin{{tabular}}{{l{}}}\n\\toprule\n{} \\\\\nModel{} \\\\\n\\midrule\n",
      latex_text(table.title), std::string(kMetrics.size() * table.test_sets.size(), 'r'), sets, metrics);
  for (const ResultRow& row : table.rows) {
    latex += row.is_reference ? fmt::format("\\textbf{{{}}}", latex_text(row.name)) : latex_text(row.name);
    for (const Result& result : row.results) {
      for (size_t metric = 0; metric < kMetrics.size(); ++metric) latex += " & " + latex_cell({result, metric});
    }
    latex += " \\\\\n";
  }
  return latex + "\\bottomrule\n\\end{tabular}\n";
}

std::string to_html(const ResultTable& table) {
  const bool with_paper = std::ranges::any_of(table.rows, [](const ResultRow& row) {
    return std::ranges::any_of(row.results, [](const Result& result) { return result.paper.has_value(); });
  });
  std::string sets, metrics;
  for (const std::string& set : table.test_sets) {
    sets += fmt::format(R"(<th colspan="{}">{}</th>)", kMetrics.size() * (with_paper ? 2 : 1), escape_html(set));
    for (const Metric& metric : kMetrics) {
      metrics += fmt::format("<th>{}</th>{}", metric.name, with_paper ? R"(<th class="paper">paper's</th>)" : "");
    }
  }
  std::string html =
      fmt::format("<table><thead><tr><td></td>{}</tr><tr><td></td>{}</tr></thead><tbody>\n", sets, metrics);
  for (const ResultRow& row : table.rows) {
    html += fmt::format("<tr{}><th>{}</th>", row.is_reference ? R"( class="reference")" : "", escape_html(row.name));
    for (const Result& result : row.results) {
      for (size_t metric = 0; metric < kMetrics.size(); ++metric) html += html_cell({result, metric}, with_paper);
    }
    html += "</tr>\n";
  }
  return html + "</tbody></table>\n";
}

}  // namespace sav
