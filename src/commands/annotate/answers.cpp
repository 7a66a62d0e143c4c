#include "commands/annotate/answers.h"

#include <algorithm>
#include <set>

#include "core/fail.h"
#include "core/file_kinds.h"
#include "core/json_file.h"
#include "core/stored_format.h"
#include "core/text.h"
#include "core/unicode.h"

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

bool is_range(const json& range) {
  return range.is_array() && range.size() == 2 && range[0].is_number() && range[1].is_number() && range[0] >= 0 &&
         range[0] < range[1] && range[1] <= to_seconds(kMaxTime);
}

bool is_answer(const json& answer, LabellingTask task) {
  if (answer.is_null()) return true;
  if (task != LabellingTask::kHighlights) return answer == "first" || answer == "second" || answer == "unsure";
  return answer.is_array() && !answer.empty() && std::ranges::all_of(answer, is_range);
}

Sheet read_sheet(const fs::path& file, const Questionnaire& questionnaire, const std::string& id) {
  const json stored = read_json(file);
  kVotesFormat.check(stored, file);
  if (text_of(stored, "plan") != id)
    fail_in(file, "answers another set of pages; leave it out, or name those pages' folder");
  const json &page = member_of(stored, "page"), &saved = member_of(stored, "saved_ms");
  Sheet sheet{page.is_number_unsigned() ? page.get<size_t>() - 1 : SIZE_MAX, fold_case(trim(text_of(stored, "name"))),
              saved.is_number() ? saved.get<double>() : 0};
  for (const json& answer : member_of(stored, "answers")) {
    if (is_answer(answer, questionnaire.task)) sheet.answers.push_back(answer);
  }
  if (sheet.person.empty() || sheet.page >= questionnaire.pages.size() ||
      sheet.answers.size() != questionnaire.pages[sheet.page].size()) {
    fail_in(file, "is not as its page saved it; have it saved again, or leave it out");
  }
  return sheet;
}

}  // namespace

std::vector<Sheet> read_sheets(const MergeOptions& options, const Questionnaire& questionnaire) {
  const std::vector<fs::path> files = vote_files(options.votes);
  std::vector<Sheet> sheets(files.size());
  std::ranges::transform(files, sheets.begin(), [&, id = questionnaire.id()](const fs::path& file) {
    return read_sheet(file, questionnaire, id);
  });
  std::ranges::stable_sort(sheets, {}, &Sheet::saved_ms);
  return sheets;
}

}  // namespace sav
