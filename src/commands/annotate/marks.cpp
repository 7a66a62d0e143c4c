#include <map>
#include <set>

#include "commands/annotate/answers.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "datasets/highlight_table.h"

namespace sav {
namespace {

/// A frame's score is the share of the people who marked it.
MarkedVideo count_marks(const Question& question, const std::map<std::string, nlohmann::json>& ranges_by_person,
                        const fs::path& table_folder) {
  const Time duration = question.span.end;
  MarkedVideo video{fs::proximate(question.source, table_folder), duration};
  std::vector<double>& scores = video.labels.scores;
  scores.resize(label_frames(duration));
  for (const auto& [person, ranges] : ranges_by_person) {
    video.names.push_back(person);
    std::vector<double>& marks = video.labels.people.emplace_back(scores.size());
    for (const nlohmann::json& range : ranges) {
      add_to_frames(marks, duration, {from_seconds(range[0]), from_seconds(range[1])}, 1);
    }
    for (size_t frame = 0; frame < scores.size(); ++frame) scores[frame] += marks[frame] > 0 ? 1 : 0;
  }
  for (double& score : scores) score /= ranges_by_person.size();
  return video;
}

}  // namespace

MergeResult merge_marks(const MergeOptions& options, const Questionnaire& questionnaire, OutputSet& outputs) {
  std::vector<std::map<std::string, nlohmann::json>> latest(questionnaire.pages.size());
  std::set<std::string> people;
  for (const Sheet& sheet : read_sheets(options, questionnaire)) {
    if (sheet.answers.front().is_null()) continue;
    latest[sheet.page][sheet.person] = sheet.answers.front();
    people.insert(sheet.person);
  }
  MergeResult result{.people = std::ssize(people), .questions = std::ssize(latest)};
  std::vector<MarkedVideo> videos;
  std::vector<VideoLabelFacts> facts;
  for (size_t page = 0; page < latest.size(); ++page) {
    result.votes += std::ssize(latest[page]);
    if (std::ssize(latest[page]) < std::max(options.min_votes, 1)) continue;
    videos.push_back(
        count_marks(questionnaire.pages[page].front(), latest[page], plain_path(options.output).parent_path()));
    facts.push_back({.agreement = agreement_of(videos.back().labels)});
  }
  if (videos.empty()) {
    fail("no video has the marks of {} or more; gather more, or lower `min_votes`", counted(options.min_votes, "name"));
  }
  result.with_enough_votes = result.labels = std::ssize(videos);
  result.highlight_agreement = mean_agreement(facts);
  outputs.stage(options.output).append(to_highlight_table(videos));
  outputs.commit();
  return result;
}

}  // namespace sav
