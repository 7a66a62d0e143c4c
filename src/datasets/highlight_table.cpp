#include "datasets/highlight_table.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/ranges.h>

#include "core/csv.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/table.h"
#include "core/text.h"
#include "core/unicode.h"
#include "media/probe/probe.h"

namespace sav {
namespace {

constexpr FrameRate kLabelRate{30, 1};
constexpr char kBetweenNames = '|';
constexpr Time kOverrun = std::chrono::seconds(1);  // Typed times are often rounded up.

/// A video while its rows are read.
struct TableVideo {
  HighlightVideo video;
  Time duration{};
  std::optional<View> view;
  std::map<std::string, std::vector<double>> marks;  ///< By person.
};

class HighlightTable {
 public:
  explicit HighlightTable(const fs::path& file)
      : file_(file),
        table_(file, {{{"file", "video"}},
                      {{"start_s", "start"}},
                      {{"end_s", "end"}},
                      {{"score"}, false},
                      {{"marked_by"}, false},
                      {{"view"}, false},
                      {{"split"}, false}}) {}

  HighlightSet read() {
    for (size_t row = 0; row < table_.size(); ++row) {
      TableVideo& entry = video_of(row);
      read_facts(row, entry);
      if (is_filled(row, "start_s") || is_filled(row, "end_s")) read_range(row, entry);
    }
    if (videos_.empty()) fail_in(file_, "has no rows; add one for each highlight");
    HighlightSet set{.name = file_.lexically_normal().string(), .follows_frames = false};
    for (auto& [path, entry] : videos_) {
      entry.video.view = entry.view.value_or(View::kEgo);
      for (auto& [name, marks] : entry.marks) entry.video.labels.people.push_back(std::move(marks));
      set.videos.push_back(std::move(entry.video));
    }
    return set;
  }

 private:
  [[nodiscard]] bool is_filled(size_t row, std::string_view column) const { return !table_.text(row, column).empty(); }

  TableVideo& video_of(size_t row) {
    if (!is_filled(row, "file")) fail_in(file_, "line {} has no file; fill it in or delete the row", table_.line(row));
    const fs::path name = fs::path(table_.text(row, "file")).lexically_normal();
    const auto [entry, is_new] = videos_.try_emplace(plain_path(file_.parent_path() / name));
    if (is_new) {
      const MediaInfo media = probe(file_.parent_path() / name);
      entry->second = {{name, media.path}, media.duration};
    }
    return entry->second;
  }

  /// These need be given in only one of a video's rows.
  void read_facts(size_t row, TableVideo& entry) const {
    const std::string split = to_lower(table_.text(row, "split"));
    if (!std::set<std::string>{"", "train", "val", "test"}.contains(split)) {
      fail_in(file_, "line {}: the split is {}; use train, val or test", table_.line(row), split);
    }
    const std::optional<View> view = is_filled(row, "view") ? table_.view(row, "view") : entry.view;
    if (entry.video.split.empty()) entry.video.split = split;
    if (!entry.view) entry.view = view;
    if (view != entry.view || (!split.empty() && split != entry.video.split)) {
      fail_in(file_, "line {} gives {} another view or split than before; keep one", table_.line(row),
              entry.video.name);
    }
  }

  void read_range(size_t row, TableVideo& entry) const {
    const TimeSpan span{table_.time(row, "start_s"), table_.time(row, "end_s")};
    if (span.empty() || span.end > entry.duration + kOverrun) {
      fail_in(file_, "line {}: {} to {} is no range of {}, which ends at {}; correct the times", table_.line(row),
              format_time(span.begin), format_time(span.end), entry.video.name, format_time(entry.duration));
    }
    std::vector<double>& scores = entry.video.labels.scores;
    scores.resize(label_frames(entry.duration));
    int people = 0;
    for (const std::string_view name : split(table_.text(row, "marked_by"), kBetweenNames)) {
      if (trim(name).empty()) continue;
      // The apostrophe guards a cell that begins like a formula.
      std::vector<double>& marks = entry.marks[fold_case(trim(name.substr(name.starts_with('\'') ? 1 : 0)))];
      marks.resize(scores.size());
      add_to_frames(marks, entry.duration, span, 1);
      ++people;
    }
    add_to_frames(scores, entry.duration, span,
                  is_filled(row, "score") ? table_.number(row, "score") : std::max(people, 1));
  }

  fs::path file_;
  Table table_;
  std::map<fs::path, TableVideo> videos_;
};

std::string marked_by(const MarkedVideo& video, size_t frame) {
  std::vector<std::string> names;
  for (size_t person = 0; person < video.names.size(); ++person) {
    if (video.labels.people[person][frame] == 0) continue;
    std::ranges::replace(names.emplace_back(video.names[person]), kBetweenNames, '/');
  }
  return fmt::to_string(fmt::join(names, std::string_view(&kBetweenNames, 1)));
}

}  // namespace

int64_t label_frames(Time duration) { return std::max<int64_t>(kLabelRate.nearest_frame(duration), 1); }

void add_to_frames(std::vector<double>& frames, Time duration, TimeSpan span, double amount) {
  const auto frame_at = [&](Time time) {
    return std::lround(std::clamp(to_seconds(time) / to_seconds(duration), 0.0, 1.0) * frames.size());
  };
  for (int64_t frame = frame_at(span.begin), end = frame_at(span.end); frame < end; ++frame) frames[frame] += amount;
}

HighlightSet read_highlight_table(const fs::path& file) { return HighlightTable(file).read(); }

std::string to_highlight_table(const std::vector<MarkedVideo>& videos) {
  std::string csv = "file,start_s,end_s,score,highlight,marked_by\n";
  for (const MarkedVideo& video : videos) {
    const std::vector<double>& scores = video.labels.scores;
    const std::vector<bool> highlights = highlights_of(scores);
    const double frame_s = to_seconds(video.duration) / scores.size();
    for (size_t begin = 0, end = 0; begin < scores.size(); begin = end) {
      const std::string names = marked_by(video, begin);
      while (end < scores.size() && marked_by(video, end) == names) ++end;
      csv += fmt::format("{},{:.4f},{:.4f},{:.4f},{:d},{}\n", path_cell(video.path), begin * frame_s, end * frame_s,
                         scores[begin], static_cast<bool>(highlights[begin]), text_cell(names));
    }
  }
  return csv;
}

}  // namespace sav
