#include "commands/train/view_labels.h"

#include <algorithm>

#include "core/fail.h"
#include "core/files.h"
#include "core/progress.h"
#include "media/probe/probe.h"

namespace sav {
namespace {

MediaInfo probe_picture(const fs::path& path) {
  MediaInfo media = probe(path);
  if (!media.video) fail_in(path, "has no picture; remove it from the labels");
  return media;
}

LabelledVideos read_dataset_videos(const DatasetSource& source, const Settings& settings) {
  if (source.dataset != Dataset::kCharadesEgo)
    fail("the view classifier learns from a labels file or from `dataset` charades-ego");
  const Manifest manifest = require_manifest(source, settings.dataset);
  LabelledVideos videos;
  Labels& labels = videos.labels;
  Progress progress("Opening the videos", std::ssize(manifest.entries));
  for (const DatasetEntry& entry : manifest.entries) {
    progress.advance();
    try {
      videos.files.push_back(probe_picture(entry.videos.front().path));
    } catch (const Error& error) {
      spdlog::warn("left out {}", error.what());
      continue;
    }
    labels.items.push_back(entry.id);
    labels.views.push_back(*entry.videos.front().view);
    labels.groups.push_back(entry.group);
    labels.origins.emplace_back();
    labels.splits.push_back(entry.split);
  }
  if (std::set(labels.views.begin(), labels.views.end()).size() < 2) {
    fail_in(source.root, "needs both first-person and third-person videos; unpack CharadesEgo_v1_480 there");
  }
  return videos;
}

}  // namespace

Labels read_labels(const fs::path& path, const Column& item_column) {
  const Table table(path, {item_column, {{"view", "label"}}, {{"group"}, false}, {{"origin"}, false}});
  const std::string& item = item_column.names.front();
  Labels labels;
  for (size_t row = 0; row < table.size(); ++row) {
    labels.items.emplace_back(table.text(row, item));
    if (labels.items.back().empty())
      fail_in(path, "line {} has no {}; fill it in or delete the row", table.line(row), item);
    labels.views.push_back(table.view(row, "view"));
    const std::string_view group = table.text(row, "group");
    labels.groups.emplace_back(group.empty() ? labels.items.back() : group);
    labels.origins.emplace_back(table.text(row, "origin"));
  }
  for (const View view : {View::kEgo, View::kExo}) {
    if (std::ranges::count(labels.views, view) == 0)
      fail_in(path, "has no {} row; both views are needed", to_string(view));
  }
  return labels;
}

LabelledVideos read_labelled_videos(const ClassifierTrainingOptions& options, const Settings& settings) {
  if (options.dataset) return read_dataset_videos(*options.dataset, settings);
  LabelledVideos videos{read_labels(options.labels, {{"file", "path", "video"}})};
  for (const std::string& name : videos.labels.items)
    videos.files.push_back(probe_picture(options.labels.parent_path() / name));
  return videos;
}

Measurement measure(std::string subset, const std::vector<Prediction>& predictions) {
  const auto percent = [](std::optional<double> share) { return share ? std::optional(100 * *share) : std::nullopt; };
  const int ego_samples = static_cast<int>(std::ranges::count(predictions, View::kEgo, &Prediction::truth));
  return {std::move(subset),
          ego_samples,
          static_cast<int>(predictions.size()) - ego_samples,
          percent(recall(predictions, View::kEgo)),
          percent(recall(predictions, View::kExo)),
          percent(balanced_accuracy(predictions))};
}

void add_measurements(StoredModel& model, const std::string& head, const std::vector<Measurement>& measurements) {
  const auto rounded = [](std::optional<double> value) {
    return value ? nlohmann::json(std::round(*value * 100) / 100) : nlohmann::json();
  };
  nlohmann::json& rows = model.measurements[head] = nlohmann::json::array();
  for (const Measurement& row : measurements) {
    rows.push_back({{"subset", row.subset},
                    {"ego_samples", row.ego_samples},
                    {"exo_samples", row.exo_samples},
                    {"ego_recall", rounded(row.ego_recall)},
                    {"exo_recall", rounded(row.exo_recall)},
                    {"balanced_accuracy", rounded(row.balanced_accuracy)}});
  }
}

}  // namespace sav
