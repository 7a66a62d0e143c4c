#include "datasets/highlight_sets.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/csv.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/stable_id.h"
#include "core/table.h"
#include "core/text.h"
#include "datasets/file_tree.h"
#include "datasets/highlight_table.h"
#include "datasets/mat_file.h"

namespace sav {
namespace {

/// SumMe's first-person videos, on which the paper tests.
constexpr auto kSummeTest = std::to_array<std::string_view>(
    {"base_jumping", "bike_polo", "scuba", "valparaiso_downhill", "uncut_evening_flight"});

/// One name is spelled with spaces, underscores or a doubled one, even within a set.
std::string normalized_name(std::string name, char gap = '_') {
  std::ranges::replace_if(name, [](char c) { return c == ' ' || c == '_'; }, gap);
  name.erase(std::ranges::unique(name, [gap](char a, char b) { return a == gap && b == gap; }).begin(), name.end());
  return name;
}

std::string video_named(const FileTree& tree, const std::string& name) {
  for (const std::string& spelling : {name, normalized_name(name), normalized_name(name, ' ')}) {
    if (std::string path = tree.video(spelling); !path.empty()) return path;
  }
  return "";
}

void require_equal_lengths(const HighlightVideo& video, const fs::path& file) {
  for (const std::vector<double>& person : video.labels.people) {
    if (person.size() == video.labels.scores.size()) continue;
    fail_in(file, "the labels of {} have both {} and {} frames; download it again", video.name,
            video.labels.scores.size(), person.size());
  }
}

void divide_fpvsum(std::vector<HighlightVideo>& videos, const FpvsumSplit& split) {
  std::map<double, HighlightVideo*> by_random_key;
  for (HighlightVideo& video : videos) {
    if (video.has_labels()) by_random_key[stable_random(fmt::format("fpvsum {}", split.draw), video.name)] = &video;
  }
  const int64_t tested = std::lround(split.test_share * by_random_key.size());
  const int64_t labelled = std::lround(split.labelled_share * by_random_key.size());
  for (int64_t place = 0; const auto& [key, video] : by_random_key) {
    if (place < tested) video->split = "test";
    video->labels_hidden = place++ >= tested + labelled;
  }
}

HighlightSet read_fpvsum(const FileTree& tree, const FpvsumSplit& split) {
  std::map<std::string, HighlightVideo> videos;
  const auto video_of = [&](const std::string& name) -> HighlightVideo& {
    const HighlightVideo unlabelled{name, video_named(tree, name), View::kEgo, "train"};
    return videos.try_emplace(normalized_name(name), unlabelled).first->second;
  };
  const MatValue merged(tree.table("gt_data.mat"), "gt_data");
  // Score is not the plain mean of the people's labels, so it is read and not computed.
  for (size_t i = 0; i < merged.size(); ++i) {
    video_of(merged.field(i, "Name").text()).labels.scores = merged.field(i, "Score").numbers();
  }
  if (const std::string file = tree.table("raw_data.mat"); !file.empty()) {
    const MatValue raw(file, "raw_data");
    for (size_t i = 0; i < raw.size(); ++i) {
      video_of(raw.field(i, "Name").text()).labels.people.push_back(raw.field(i, "Label").numbers());
    }
    for (const auto& [name, video] : videos) require_equal_lengths(video, file);
  }
  if (const std::string file = tree.table("FPVSum_videolist.csv"); !file.empty()) {
    const Table list(file, {{{"video_name"}}, {{"youtube_id"}}});
    for (size_t row = 0; row < list.size(); ++row) {
      const std::string name(list.text(row, "video_name")), id(list.text(row, "youtube_id"));
      HighlightVideo& video = video_of(name);
      for (const std::string& other_name : {name, id}) {
        if (video.path.empty()) video.path = tree.video(other_name);
      }
    }
  }
  HighlightSet set{"FPVSum"};
  for (auto& [name, video] : videos) set.videos.push_back(std::move(video));
  divide_fpvsum(set.videos, split);
  return set;
}

HighlightSet read_summe(const FileTree& tree) {
  HighlightSet set{"SumMe"};
  for (const auto& [file_name, path] : tree.tables()) {
    const fs::path file = path;
    if (extension_of(file) != ".mat" || to_lower(file.parent_path().filename().string()) != "gt") continue;
    const std::string name = file.stem();
    const bool is_test = std::ranges::count(kSummeTest, to_lower(normalized_name(name))) > 0;
    set.videos.push_back({name,
                          video_named(tree, name),
                          is_test ? View::kEgo : View::kExo,
                          is_test ? "test" : "train",
                          {MatValue(file, "gt_score").numbers(), MatValue(file, "user_score").columns()}});
    // A person's marks are numbered by range.
    for (std::vector<double>& person : set.videos.back().labels.people) {
      for (double& mark : person) mark = mark > 0 ? 1 : 0;
    }
    require_equal_lengths(set.videos.back(), file);
  }
  return set;
}

/// By video, person and frame.
using Grades = std::map<std::string, std::vector<std::vector<double>>>;

/// Rows of id, category and grades, without a header.
Grades read_tvsum_text(const fs::path& file) {
  Grades grades;
  const std::string text = read_text(file);
  CsvScanner scanner(text, '\t');
  while (const std::optional<CsvRow> row = scanner.next()) {
    std::vector<double>& person = grades[row->cells.front()].emplace_back();
    for (const std::string_view cell : split(row->cells.size() < 3 ? std::string_view() : row->cells[2], ',')) {
      const std::optional<double> grade = parse_number(trim(cell));
      if (!grade)
        fail_in(file, "line {} is not an id, a category and grades, between tabs; download it again", row->line);
      person.push_back(*grade);
    }
  }
  return grades;
}

Grades read_tvsum_mat(const fs::path& file) {
  Grades grades;
  const MatValue all(file, "tvsum50");
  for (size_t i = 0; i < all.size(); ++i) grades[all.field(i, "video").text()] = all.field(i, "user_anno").columns();
  return grades;
}

HighlightSet read_tvsum(const FileTree& tree, const fs::path& file) {
  HighlightSet set{"TVSum"};
  for (auto& [id, people] : extension_of(file) == ".mat" ? read_tvsum_mat(file) : read_tvsum_text(file)) {
    FrameLabels labels{std::vector<double>(people.front().size()), std::move(people), /*graded=*/true};
    HighlightVideo& video =
        set.videos.emplace_back(HighlightVideo{id, tree.video(id), View::kExo, "train", std::move(labels)});
    require_equal_lengths(video, file);
    std::vector<double>& scores = video.labels.scores;
    for (const std::vector<double>& person : video.labels.people) {
      std::ranges::transform(scores, person, scores.begin(), std::plus());
    }
    for (double& score : scores) score /= video.labels.people.size();
  }
  return set;
}

std::vector<HighlightSet> read_downloads(const fs::path& root, const FpvsumSplit& split) {
  const FileTree tree(root);
  std::vector<HighlightSet> sets;
  if (!tree.table("gt_data.mat").empty()) sets.push_back(read_fpvsum(tree, split));
  if (HighlightSet summe = read_summe(tree); !summe.videos.empty()) sets.push_back(std::move(summe));
  for (const char* name : {"ydata-tvsum50.mat", "ydata-tvsum50-anno.tsv"}) {
    if (tree.table(name).empty()) continue;
    sets.push_back(read_tvsum(tree, tree.table(name)));
    break;
  }
  if (sets.empty()) {
    fail_in(root,
            "holds none of FPVSum's gt_data.mat, SumMe's GT folder and TVSum's ydata-tvsum50.mat; unpack one there, "
            "or name a CSV file of labels");
  }
  return sets;
}

}  // namespace

std::vector<HighlightSet> read_highlight_sets(const std::vector<fs::path>& sources, const FpvsumSplit& split) {
  if (sources.empty()) fail("there are no labels; name a data set's folder or a CSV file");
  std::vector<HighlightSet> sets;
  for (const fs::path& source : sources) {
    if (extension_of(source) == ".mat")
      fail_in(source, "is a part of a data set; name the folder that holds all of it");
    for (HighlightSet& set :
         fs::is_directory(source) ? read_downloads(source, split) : std::vector{read_highlight_table(source)}) {
      if (std::ranges::count(sets, set.name, &HighlightSet::name) > 0) {
        fail_in(source, "brings {} a second time; name each set once", set.name);
      }
      sets.push_back(std::move(set));
    }
  }
  return sets;
}

}  // namespace sav
