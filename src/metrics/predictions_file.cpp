#include "metrics/predictions_file.h"

#include <iterator>
#include <string_view>
#include <unordered_map>

#include "core/fail.h"
#include "core/table.h"

namespace sav {

std::vector<SwitchPrediction> read_predictions(const std::filesystem::path& path) {
  const Table table(path, {{.names = {"view"}},
                           {.names = {"previous_view"}},
                           {.names = {"p_ego"}},
                           {.names = {"video"}, .required = false}});
  if (table.size() == 0) fail_in(path, "has a header but no predictions; add a row for each sample");

  std::unordered_map<std::string_view, int> groups;
  std::vector<SwitchPrediction> predictions;
  predictions.reserve(table.size());
  for (size_t row = 0; row < table.size(); ++row) {
    const double p_ego = table.number(row, "p_ego");
    if (p_ego < 0 || p_ego > 1) {
      fail_in(path, "line {}: p_ego is {}; write a probability from 0 to 1, not a percentage or a logit",
              table.line(row), p_ego);
    }
    const int group = !table.has("video")
                          ? static_cast<int>(row)
                          : groups.try_emplace(table.text(row, "video"), static_cast<int>(groups.size())).first->second;
    predictions.push_back({{table.view(row, "view"), p_ego}, table.view(row, "previous_view"), group});
  }
  return predictions;
}

std::string to_predictions_csv(std::span<const SwitchPrediction> predictions) {
  std::string text = "video,view,previous_view,p_ego\n";
  for (const auto& [prediction, previous, group] : predictions) {
    fmt::format_to(std::back_inserter(text), "{},{},{},{}\n", group, to_string(prediction.truth), to_string(previous),
                   prediction.p_ego);
  }
  return text;
}

}  // namespace sav
