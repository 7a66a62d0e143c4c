#include <algorithm>
#include <set>

#include "commands/annotate/answers.h"
#include "core/csv.h"
#include "core/fail.h"
#include "core/text.h"
#include "metrics/votes.h"

namespace sav {
namespace {

/// By question, page after page. Of a person's answers to one question, the latest counts.
std::vector<Votes> count_votes(const std::vector<Sheet>& sheets, const Questionnaire& questionnaire) {
  std::vector<size_t> starts{0};
  for (const std::vector<Question>& page : questionnaire.pages) starts.push_back(starts.back() + page.size());
  std::vector<Votes> votes(starts.back());
  for (const Sheet& sheet : sheets) {
    for (size_t i = 0; i < sheet.answers.size(); ++i) {
      const nlohmann::json& answer = sheet.answers[i];
      if (answer.is_null()) continue;
      const bool is_ego = (answer == "first") == questionnaire.pages[sheet.page][i].ego_first;
      votes[starts[sheet.page] + i][sheet.person] =
          answer == "unsure" ? std::nullopt : std::optional(is_ego ? View::kEgo : View::kExo);
    }
  }
  return votes;
}

using Agreed = std::vector<std::pair<Question, View>>;

/// A clip of an edited video is a label only if the clip before it is agreed on too.
std::vector<std::string> label_rows(Agreed agreed, bool two_views) {
  std::map<int64_t, View> views_before;
  for (const auto& [question, view] : agreed) {
    if (question.is_before) views_before[question.sample] = view;
  }
  std::ranges::sort(agreed, {},
                    [](const auto& label) { return std::pair(label.first.source, label.first.span.begin); });
  std::vector<std::string> rows;
  for (const auto& [question, view] : agreed) {
    if (!two_views && (question.is_before || !views_before.contains(question.sample))) continue;
    rows.push_back(fmt::format("{},{},{},{},{}\n", path_cell(question.source), to_seconds(question.span.begin),
                               to_seconds(question.span.end), to_string(view),
                               two_views ? text_cell(question.best_exo) : to_string(views_before[question.sample])));
  }
  return rows;
}

}  // namespace

MergeResult merge_votes(const MergeOptions& options) {
  OutputSet outputs({options.run.config}, options.run.force);
  const Questionnaire questionnaire = Questionnaire::read(options.pages);
  if (questionnaire.task == LabellingTask::kHighlights) return merge_marks(options, questionnaire, outputs);
  const bool two_views = questionnaire.task == LabellingTask::kBestView;
  const std::vector<Votes> votes = count_votes(read_sheets(options, questionnaire), questionnaire);
  MergeResult result{.kappa = mean_kappa(votes)};
  std::set<std::string> people;
  Agreed agreed;
  for (const std::vector<Question>& page : questionnaire.pages) {
    for (const Question& question : page) {
      const Votes& given = votes[result.questions++];
      for (const auto& [person, answer] : given) people.insert(person);
      result.votes += std::ssize(given);
      result.with_enough_votes += std::ssize(given) >= options.min_votes ? 1 : 0;
      if (const std::optional<View> view = agreed_view(given, options.min_votes)) agreed.emplace_back(question, *view);
    }
  }
  result.people = std::ssize(people);
  result.agreed = std::ssize(agreed);
  const std::vector<std::string> rows = label_rows(std::move(agreed), two_views);
  result.labels = std::ssize(rows);
  if (rows.empty()) {
    fail("no label is agreed on: {} of {} have {} or more; gather more, or lower `min_votes`", result.with_enough_votes,
         counted(result.questions, "question"), counted(options.min_votes, "vote"));
  }
  std::string csv = two_views ? "take,start_s,end_s,view,best_exo\n" : "file,start_s,end_s,view,previous_view\n";
  for (const std::string& row : rows) csv += row;
  outputs.stage(options.output).append(csv);
  outputs.commit();
  return result;
}

}  // namespace sav
