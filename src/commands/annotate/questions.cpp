#include "commands/annotate/questions.h"

#include <algorithm>
#include <array>

#include "core/fail.h"
#include "core/files.h"
#include "core/json_file.h"
#include "core/stable_id.h"
#include "core/stored_format.h"

namespace sav {
namespace {

using nlohmann::json;

constexpr StoredFormat kQuestionsFormat{"sav-questions", 1};
constexpr std::array kTaskNames{"view", "best-view", "highlights"};  // By LabellingTask.
constexpr const char* kRemakeKey =
    "run the command that made the pages again with `force`, which draws the same questions";

}  // namespace

std::string Questionnaire::to_json() const {
  json stored = kQuestionsFormat.stamp();
  stored["task"] = kTaskNames[static_cast<size_t>(task)];
  for (const std::vector<Question>& page : pages) {
    json& rows = stored["pages"].emplace_back(json::array());
    for (const Question& question : page) {
      rows.push_back({{"source", question.source},
                      {"start_s", to_seconds(question.span.begin)},
                      {"end_s", to_seconds(question.span.end)}});
      if (task == LabellingTask::kView)
        rows.back().update({{"sample", question.sample}, {"is_before", question.is_before}});
      if (task == LabellingTask::kBestView) {
        rows.back().update({{"best_exo", question.best_exo}, {"ego_first", question.ego_first}});
      }
    }
  }
  return stored.dump(1, ' ', /*ensure_ascii=*/false, json::error_handler_t::replace) + "\n";
}

std::string Questionnaire::id() const { return StableId().add(to_json()).hex(); }

Questionnaire Questionnaire::read(const fs::path& folder) {
  const fs::path file = folder / kFileName;
  if (!fs::exists(file)) fail_in(folder, "holds no {}; name the folder of pages that sav-annotate wrote", kFileName);
  const json stored = read_json(file);
  kQuestionsFormat.check(stored, file);
  const auto* const name = std::ranges::find(kTaskNames, text_of(stored, "task"));
  if (name == kTaskNames.end()) fail_in(file, "names no task that is known; {}", kRemakeKey);
  try {
    Questionnaire questionnaire{static_cast<LabellingTask>(name - kTaskNames.begin())};
    for (const json& rows : stored.at("pages")) {
      std::vector<Question>& page = questionnaire.pages.emplace_back();
      for (const json& row : rows) {
        page.push_back({row.at("source"),
                        {from_seconds(row.at("start_s")), from_seconds(row.at("end_s"))},
                        row.value("sample", 0),
                        row.value("is_before", false),
                        row.value("best_exo", ""),
                        row.value("ego_first", true)});
      }
      if (page.empty() || page.front().span.empty() || page.front().span.end > kMaxTime) {
        fail_in(file, "is damaged; {}", kRemakeKey);
      }
    }
    return questionnaire;
  } catch (const json::exception&) {
    fail_in(file, "is damaged; {}", kRemakeKey);
  }
}

}  // namespace sav
