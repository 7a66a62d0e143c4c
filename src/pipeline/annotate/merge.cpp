#include <algorithm>
#include <set>

#include "core/csv.h"
#include "core/fail.h"
#include "core/file_kinds.h"
#include "core/json_file.h"
#include "core/stored_format.h"
#include "core/text.h"
#include "metrics/votes.h"
#include "pipeline/annotate/questions.h"
#include "pipeline/outputs.h"

namespace sav {
namespace {

using nlohmann::json;

constexpr StoredFormat kVotesFormat{"sav-votes", 1};

std::vector<fs::path> vote_files(const std::vector<fs::path>& inputs) {
  std::vector<fs::path> files;
  for (const fs::path& input : inputs) {
    if (!fs::is_directory(input)) {
      files.push_back(input);
      continue;
    }
    for (const fs::path& file : std::set<fs::path>(fs::recursive_directory_iterator(input), {})) {
      if (extension_of(file) == ".json" && !is_hidden(file) && file.filename() != Questionnaire::kFileName)
        files.push_back(file);
    }
  }
  if (files.empty()) fail("there are no answers; name the .json files that the pages saved, or their folder");
  return files;
}

/// One person's answers to one page.
struct Sheet {
  size_t page = 0;
  std::string person;
  double saved_ms = 0;
  std::vector<std::string> answers;  ///< Empty where there is none yet.
};

Sheet read_sheet(const fs::path& file, const Questionnaire& questionnaire, const std::string& id) {
  const json stored = read_json(file);
  kVotesFormat.check(stored, file);
  if (text_of(stored, "plan") != id)
    fail_in(file, "answers another set of pages; leave it out, or name those pages' folder");
  const json &page = member_of(stored, "page"), &saved = member_of(stored, "saved_ms");
  Sheet sheet{page.is_number_unsigned() ? page.get<size_t>() - 1 : SIZE_MAX, to_lower(trim(text_of(stored, "name"))),
              saved.is_number() ? saved.get<double>() : 0};
  const std::set<json> known{nullptr, "first", "second", "unsure"};
  for (const json& answer : member_of(stored, "answers")) {
    if (known.contains(answer)) sheet.answers.push_back(answer.is_null() ? "" : answer);
  }
  if (sheet.person.empty() || sheet.page >= questionnaire.pages.size() ||
      sheet.answers.size() != questionnaire.pages[sheet.page].size()) {
    fail_in(file, "is not as its page saved it; have it saved again, or leave it out");
  }
  return sheet;
}

/// By question, page after page. Of a person's answers to one question, the latest counts.
std::vector<Votes> count_votes(std::vector<Sheet> sheets, const Questionnaire& questionnaire) {
  std::vector<size_t> starts{0};
  for (const std::vector<Question>& page : questionnaire.pages) starts.push_back(starts.back() + page.size());
  std::vector<Votes> votes(starts.back());
  std::ranges::stable_sort(sheets, {}, &Sheet::saved_ms);
  for (const Sheet& sheet : sheets) {
    for (size_t i = 0; i < sheet.answers.size(); ++i) {
      const std::string& answer = sheet.answers[i];
      if (answer.empty()) continue;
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
  const Questionnaire questionnaire = Questionnaire::read(options.pages);
  std::vector<fs::path> files = vote_files(options.votes);
  std::vector<Sheet> sheets(files.size());
  std::ranges::transform(files, sheets.begin(), [&, id = questionnaire.id()](const fs::path& file) {
    return read_sheet(file, questionnaire, id);
  });
  files.push_back(options.pages / Questionnaire::kFileName);
  require_writable(options.output, files, options.run.force);

  const std::vector<Votes> votes = count_votes(std::move(sheets), questionnaire);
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
  const std::vector<std::string> rows = label_rows(std::move(agreed), questionnaire.two_views);
  result.labels = std::ssize(rows);
  if (rows.empty()) {
    fail("no label is agreed on: {} of {} have {} or more; gather more, or lower --min-votes", result.with_enough_votes,
         counted(result.questions, "question"), counted(options.min_votes, "vote"));
  }
  std::string csv =
      questionnaire.two_views ? "take,start_s,end_s,view,best_exo\n" : "file,start_s,end_s,view,previous_view\n";
  for (const std::string& row : rows) csv += row;
  write_file(options.output, csv);
  return result;
}

}  // namespace sav
