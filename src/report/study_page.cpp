#include "report/study_page.h"

#include <fmt/format.h>

#include "report/page_template.h"

namespace sav {
namespace {

std::string frames_html(const std::vector<ExampleFrame>& frames, const char* kind) {
  std::string html;
  for (const ExampleFrame& frame : frames) {
    html += fmt::format(R"(<figure class="{}"><img src="{}" alt=""><figcaption>{}</figcaption></figure>)", kind,
                        escape_html(frame.image_url), escape_html(frame.caption));
  }
  return html;
}

std::string example_html(const Example& example) {
  const bool is_right = (example.p_ego >= 0.5) == (example.truth == View::kEgo);
  const auto words = [](const std::string& text) { return text.empty() ? "<i>none</i>" : escape_html(text); };
  return fmt::format(
      R"(<article class="{0}"><header><b>{0}</b> {1}: the label is {2}, and P(ego) is {3:.2f}<span>{4} at {5}</span></header>)"
      R"(<div class="frames">{6}{7}</div><dl><dt>Last said</dt><dd dir="auto">{8}</dd><dt>Next</dt><dd dir="auto">{9}</dd></dl></article>)"
      "\n",
      is_right ? "right" : "wrong", example.is_switch ? "on a switch" : "on the same view", to_string(example.truth),
      example.p_ego, escape_html(example.source), format_time(example.time), frames_html(example.past, "past"),
      frames_html(example.ahead, "ahead"), words(example.past_words), words(example.next_words));
}

std::string section_html(const StudySection& section) {
  const ResultTable& table = section.table;
  std::string body, links;
  if (!section.plots.empty()) {
    body += to_svg(section.plots);
    links += fmt::format(R"(<a href="{}.svg">SVG</a>)", table.id);
  }
  if (!table.rows.empty()) {
    body += to_html(table);
    links += fmt::format(R"(<a href="{0}.csv">CSV</a><a href="{0}.tex">LaTeX</a>)", table.id);
  }
  for (const Example& example : section.examples) body += example_html(example);
  return fmt::format("<section id=\"{}\"><h2>{}{}</h2><p>{}</p>\n{}</section>\n", table.id, escape_html(table.title),
                     links, escape_html(table.note), body);
}

}  // namespace

std::string study_page_html(const StudyReport& report) {
  std::string facts, sections;
  for (const auto& [name, text] : report.facts)
    facts += fmt::format("<dt>{}</dt><dd>{}</dd>\n", escape_html(name), escape_html(text));
  for (const StudySection& section : report.sections) sections += section_html(section);
  return fill_page("study/views", {{"facts", facts}, {"sections", sections}});
}

}  // namespace sav
