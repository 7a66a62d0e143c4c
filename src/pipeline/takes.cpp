#include "pipeline/takes.h"

#include <algorithm>

#include "core/fail.h"
#include "core/files.h"
#include "core/table.h"
#include "core/text.h"
#include "ingest/sync.h"
#include "models/camera_rating.h"
#include "models/heads.h"
#include "pipeline/take_files.h"

namespace sav {
namespace {

struct Row {
  int line = 0;
  TimeSpan span;
  View view = View::kExo;
  std::string best_exo;
};

std::map<std::string, std::vector<Row>> read_rows(const fs::path& path) {
  const Table table(path, {{{"take"}}, {{"start_s", "start"}}, {{"end_s", "end"}}, {{"view"}}, {{"best_exo"}, false}});
  if (table.size() == 0) fail_in(path, "has no labels; add a row for each span of a take");
  std::map<std::string, std::vector<Row>> rows;
  for (size_t i = 0; i < table.size(); ++i) {
    const Row row{table.line(i),
                  {table.time(i, "start_s"), table.time(i, "end_s")},
                  table.view(i, "view"),
                  std::string(table.text(i, "best_exo"))};
    if (table.text(i, "take").empty()) fail_in(path, "line {} names no take; fill it in", row.line);
    if (row.span.empty()) fail_in(path, "line {} does not end after it starts; correct its times", row.line);
    rows[std::string(table.text(i, "take"))].push_back(row);
  }
  return rows;
}

BestView place_label(const Row& row, const std::string& take, const ShootCues& cues, const fs::path& file) {
  const std::vector<Camera>& cameras = cues.shoot().cameras;
  Time length{};
  for (const Camera& camera : cameras) length = std::max(length, camera.clips.back().span().end);
  if (row.span.end > length + kEqualLengths) {
    fail_in(file, "line {} ends after {} does, at {}; correct its times", row.line, take, format_time(length));
  }
  BestView label{row.span, row.view, best_camera(cues, View::kEgo, row.span), best_camera(cues, View::kExo, row.span)};
  if (label.ego_camera < 0 || label.exo_camera < 0) {
    fail_in(file, "line {2}: take {0} seems to have no {1} camera at that time; begin that file's name with '{1}'",
            take, label.ego_camera < 0 ? "ego" : "exo", row.line);
  }
  if (row.best_exo.empty()) return label;
  const auto named =
      std::ranges::find(cameras, to_lower(row.best_exo), [](const Camera& c) { return to_lower(c.name); });
  if (named == cameras.end() || named->view != View::kExo) {
    fail_in(file, "line {}: {} is no wide camera of {}; name one by its file, without the extension", row.line,
            row.best_exo, take);
  }
  label.exo_camera = static_cast<int>(named - cameras.begin());
  return label;
}

}  // namespace

Recordings Takes::recordings(HistoryRule rule, const MomentOptions& options) const {
  const auto by_key = std::make_shared<std::map<std::string, std::shared_ptr<const Recording>>>();
  Recordings result{.load = [by_key](const std::string& key) { return by_key->at(key); }};
  for (const Take& take : takes) {
    result.keys.push_back(take.key);
    (*by_key)[take.key] = std::make_shared<const Recording>(labelled_recording(take.scene, take.labels, rule, options));
  }
  return result;
}

Takes read_takes(const LabelledTakes& source, const Workbench& bench, const StoredModel& model, bool with_words) {
  const std::map<std::string, std::vector<Row>> rows = read_rows(source.labels);
  const fs::path root = source.root.empty() ? source.labels.parent_path() : source.root;
  std::vector<TakeFiles> shoots;
  shoots.reserve(rows.size());
  for (const auto& [name, take_rows] : rows) shoots.push_back(find_take(root / name, bench.ingest_cache()));
  SceneAnalyzer analyzer(bench, model);
  std::vector<Scene> scenes = analyze_takes(shoots, analyzer, bench, with_words);

  Takes result{.encoders = analyzer.encoders()};
  const ViewClassifier classifier = ViewClassifier::load(model.weights());
  std::map<std::string, std::string> names_by_key;
  for (const auto& [name, take_rows] : rows) {
    Take take{.scene = std::move(scenes[result.takes.size()])};
    take.key = key_of(take.scene.shoot, bench);
    if (const auto [other, is_new] = names_by_key.emplace(take.key, name); !is_new) {
      fail_in(source.labels, "takes {} and {} are the same footage; use one name", other->second, name);
    }
    const ShootCues cues(take.scene, classifier);
    for (const Row& row : take_rows) take.labels.push_back(place_label(row, name, cues, source.labels));
    result.takes.push_back(std::move(take));
  }
  return result;
}

}  // namespace sav
