#include "analysis/labelled_takes.h"

#include <algorithm>

#include "analysis/take_folder.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/unicode.h"
#include "cues/camera_rating.h"
#include "models/heads.h"

namespace sav {
namespace {

/// A label may end this long after its take, since their times are often rounded.
constexpr Time kLabelSlack = std::chrono::milliseconds(500);

struct Row {
  int line = 0;
  TimeSpan span;
  View view = View::kExo;
  std::string best_exo;
};

std::map<std::string, std::vector<Row>> read_rows(const fs::path& path) {
  const Table table(path, {{{"take"}}, {{"start_s", "start"}}, {{"end_s", "end"}}, {{"view"}}, {{"best_exo"}, false}});
  std::map<std::string, std::vector<Row>> rows;
  for_each_label(table, path, [&](size_t i, const std::string& take, TimeSpan span) {
    rows[take].push_back({table.line(i), span, table.view(i, "view"), std::string(table.text(i, "best_exo"))});
  });
  return rows;
}

/// Rates the cameras only where there are several of a kind, since that takes a view classifier.
class CameraChoice {
 public:
  CameraChoice(const AnalyzedShoot& analyzed, const StoredModel& model) : analyzed_(analyzed), model_(model) {}

  /// -1 if there is none.
  int best(View view, TimeSpan span) {
    const std::vector<Camera>& cameras = analyzed_.shoot.cameras;
    if (std::ranges::count(cameras, view, &Camera::view) == 1) {
      return static_cast<int>(std::ranges::find(cameras, view, &Camera::view) - cameras.begin());
    }
    ViewClassifier::load(model_.weights());  // Refuses a model that has none, and so gave no cues.
    if (!cues_) cues_.emplace(analyzed_);
    return best_camera(*cues_, view, span);
  }

 private:
  const AnalyzedShoot& analyzed_;
  const StoredModel& model_;
  std::optional<ShootCues> cues_;
};

int named_wide_camera(const Row& row, const AnalyzedTake& take, const fs::path& file) {
  const std::vector<Camera>& cameras = take.analyzed.shoot.cameras;
  const auto named =
      std::ranges::find(cameras, fold_case(row.best_exo), [](const Camera& c) { return fold_case(c.name); });
  if (named == cameras.end() || named->view != View::kExo) {
    fail_in(file, "line {}: {} is no wide camera of {}; name one by its file, without the extension", row.line,
            row.best_exo, take.name);
  }
  return static_cast<int>(named - cameras.begin());
}

BestView place_label(const Row& row, const AnalyzedTake& take, CameraChoice& choice, const fs::path& file) {
  Time length{};
  for (const Camera& camera : take.analyzed.shoot.cameras) length = std::max(length, camera.clips.back().span().end);
  if (row.span.end > length + kLabelSlack) {
    fail_in(file, "line {} ends after {} does, at {}; correct its times", row.line, take.name, format_time(length));
  }
  const BestView label{row.span, row.view, choice.best(View::kEgo, row.span),
                       row.best_exo.empty() ? choice.best(View::kExo, row.span) : named_wide_camera(row, take, file)};
  if (label.ego_camera < 0 || label.exo_camera < 0) {
    fail_in(file, "line {2}: take {0} seems to have no {1} camera at that time; begin that file's name with '{1}'",
            take.name, label.ego_camera < 0 ? "ego" : "exo", row.line);
  }
  return label;
}

Manifest read_all_takes(const fs::path& root, ManifestOptions options) {
  options.narrated_only = false;  // The labels say which are wanted.
  return read_manifest({Dataset::kEgoExo4D, root}, options);
}

/// Gives the take's best wide camera to the rows that name none, and returns all that are named.
std::set<std::string> settle_wide_cameras(std::vector<Row>& rows, const DatasetEntry& take) {
  std::set<std::string> names;
  for (Row& row : rows) {
    if (row.best_exo.empty()) row.best_exo = take.videos[1].camera;
    names.insert(fold_case(row.best_exo));
  }
  return names;
}

}  // namespace

void for_each_label(const Table& table, const fs::path& file,
                    const std::function<void(size_t row, const std::string& take, TimeSpan span)>& visit) {
  if (table.size() == 0) fail_in(file, "has no labels; add a row for each span of a take");
  for (size_t row = 0; row < table.size(); ++row) {
    const TimeSpan span{table.time(row, "start_s"), table.time(row, "end_s")};
    if (table.text(row, "take").empty()) fail_in(file, "line {} names no take; fill it in", table.line(row));
    if (span.empty()) fail_in(file, "line {} does not end after it starts; correct its times", table.line(row));
    visit(row, fs::path(table.text(row, "take")).lexically_normal(), span);
  }
}

ShootSet AnalyzedTakes::shoots(const MomentOptions& options) const {
  const auto by_key = std::make_shared<std::map<std::string, std::shared_ptr<const LabelledShoot>>>();
  ShootSet result{.load = [by_key](const std::string& key) { return by_key->at(key); }};
  for (const AnalyzedTake& take : takes) {
    result.keys.push_back(take.key);
    LabelledShoot labelled = label_best_views(take.analyzed, take.labels, options);
    labelled.name = take.name;
    (*by_key)[take.key] = std::make_shared<const LabelledShoot>(std::move(labelled));
  }
  return result;
}

AnalyzedTakes read_takes(const LabelledTakes& source, const AnalysisContext& context, const ManifestOptions& dataset,
                         Ranks& ranks, const StoredModel& model, bool with_narration) {
  std::map<std::string, std::vector<Row>> rows = read_rows(source.labels);
  const fs::path root = source.root.empty() ? source.labels.parent_path() : source.root;
  const std::optional<Manifest> manifest =
      holds_egoexo4d(root) ? std::optional(read_all_takes(root, dataset)) : std::nullopt;
  AnalyzedTakes result;
  std::vector<TakeSource> shoots;
  for (auto& [name, take_rows] : rows) {
    AnalyzedTake& take = result.takes.emplace_back(AnalyzedTake{.name = name});
    if (!manifest) {
      shoots.push_back(find_take(root / name, context.cache));
      continue;
    }
    const auto entry = std::ranges::find(manifest->entries, name, &DatasetEntry::id);
    if (entry == manifest->entries.end()) {
      fail_in(source.labels, "line {}: {} lacks the take {} or its videos; download them", take_rows.front().line,
              root.string(), name);
    }
    take.scenario = entry->group;
    shoots.push_back(find_take(*manifest, *entry, settle_wide_cameras(take_rows, *entry), context.cache));
  }
  ShootAnalyzer analyzer(context, model);
  if (ranks.size() > 1) {
    // Each rank brings its share into the cache, where all then find the rest.
    const std::span<const TakeSource> mine = ranks.share(shoots);
    analyze_takes({mine.begin(), mine.end()}, analyzer, with_narration);
    ranks.barrier_without_timeout();
  }
  std::vector<AnalyzedShoot> analyzed = analyze_takes(shoots, analyzer, with_narration);
  result.encoders = analyzer.encoders();

  std::map<std::string, std::string> names_by_key;
  for (size_t i = 0; i < analyzed.size(); ++i) {
    AnalyzedTake& take = result.takes[i];
    take.analyzed = std::move(analyzed[i]);
    take.key = key_of(take.analyzed.shoot, context.cache);
    if (const auto [other, is_new] = names_by_key.emplace(take.key, take.name); !is_new) {
      fail_in(source.labels, "takes {} and {} are the same footage; use one name", other->second, take.name);
    }
    CameraChoice choice(take.analyzed, model);
    for (const Row& row : rows.at(take.name)) take.labels.push_back(place_label(row, take, choice, source.labels));
  }
  return result;
}

}  // namespace sav
