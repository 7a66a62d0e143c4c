#include "metrics/edit_metrics.h"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/quantile.h"
#include "core/stored_format.h"
#include "metrics/score_text.h"

namespace sav {
namespace {

constexpr auto kColumns = std::to_array<std::pair<const char*, EditScore EditEvaluation::*>>({
    {"edit", &EditEvaluation::model},
    {"random_cameras", &EditEvaluation::random_cameras},
    {"cameras_in_turn", &EditEvaluation::cameras_in_turn},
    {"doubtful_half", &EditEvaluation::doubtful},
    {"sure_half", &EditEvaluation::sure},
});

/// Seconds on screen, by Grade.
struct Tally {
  std::array<double, 3> seconds{};

  void add(const Tally& other, double share = 1) {
    for (size_t grade = 0; grade < seconds.size(); ++grade) seconds[grade] += share * other.seconds[grade];
  }
  [[nodiscard]] double total() const { return seconds[0] + seconds[1] + seconds[2]; }
  [[nodiscard]] EditScore score() const {
    return total() > 0 ? EditScore{100 * seconds.back() / total(), 100 * seconds.front() / total()} : EditScore{};
  }
};

/// By camera, the chance that a control shows it. Following these gives a control's mean exactly, with no draws.
using Chances = std::map<int, double>;

Tally tally_of(const Chances& shown, TimeSpan span, const std::vector<CameraGrade>& grades) {
  Tally tally;
  for (const CameraGrade& graded : grades) {
    const TimeSpan both = graded.span.overlap(span);
    if (both.empty() || !shown.contains(graded.camera)) continue;
    tally.seconds[static_cast<int>(graded.grade)] += shown.at(graded.camera) * to_seconds(both.length());
  }
  return tally;
}

Chances evenly(const std::vector<int>& cameras) {
  Chances chances;
  for (const int camera : cameras) chances[camera] = 1.0 / static_cast<double>(cameras.size());
  return chances;
}

Chances after_random_cut(const Chances& before, const std::vector<int>& rolling) {
  if (before.empty() || rolling.size() == 1) return evenly(rolling);
  Chances after;
  for (const auto& [camera, chance] : before) {
    std::vector<int> others = rolling;
    std::erase(others, camera);
    for (const auto& [other, share] : evenly(others)) after[other] += chance * share;
  }
  return after;
}

int next_in_turn(int before, const std::vector<int>& rolling) {
  const auto next = std::ranges::upper_bound(rolling, before);
  return next == rolling.end() ? rolling.front() : *next;
}

}  // namespace

EditEvaluation score_edits(std::span<const GradedEdit> edits) {
  Tally model, random, in_turn;
  std::multimap<double, Tally> by_confidence;
  std::vector<double> lengths;
  for (const GradedEdit& edit : edits) {
    Chances by_chance;
    int by_turn = -1;
    for (const GradedShot& shot : edit.shots) {
      const Tally own = tally_of({{shot.camera, 1.0}}, shot.span, edit.grades);
      by_chance = after_random_cut(by_chance, shot.rolling);
      by_turn = next_in_turn(by_turn, shot.rolling);
      model.add(own);
      random.add(tally_of(by_chance, shot.span, edit.grades));
      in_turn.add(tally_of({{by_turn, 1.0}}, shot.span, edit.grades));
      by_confidence.emplace(shot.confidence, own);
      lengths.push_back(to_seconds(shot.span.length()));
    }
  }
  Tally doubtful, sure;
  for (const auto& [confidence, shot] : by_confidence) {
    if (shot.total() == 0) continue;
    const double share = std::clamp((model.total() / 2 - doubtful.total()) / shot.total(), 0.0, 1.0);
    doubtful.add(shot, share);
    sure.add(shot, 1 - share);
  }
  return {"",
          model.total(),
          quantile(lengths, 0.5),
          model.score(),
          random.score(),
          in_turn.score(),
          doubtful.score(),
          sure.score()};
}

std::string to_table(std::span<const EditEvaluation> evaluations) {
  TextRows rows{
      {"Take", "Graded", "Median shot", "Edit", "Random cameras", "Cameras in turn", "Doubtful half", "Sure half"}};
  for (const EditEvaluation& row : evaluations) {
    rows.push_back({row.take.empty() ? "all takes" : row.take, fmt::format("{:.0f} s", row.graded_s),
                    fmt::format("{:.1f} s", row.median_shot_s)});
    for (const auto& [name, column] : kColumns)
      rows.back().push_back(fmt::format("{:.0f} / {:2.0f}", (row.*column).good, (row.*column).bad));
  }
  return aligned(rows) +
         "\nPercent of the graded time on a good camera / on a bad one. The controls cut where the edit does.\n"
         "The last two columns divide the edit's time by the confidence of its shots.\n";
}

std::string to_json(std::span<const EditEvaluation> evaluations) {
  nlohmann::ordered_json json = StoredFormat{"sav-edit-evaluation", 1}.stamp();
  for (const EditEvaluation& row : evaluations) {
    nlohmann::ordered_json& entry = row.take.empty() ? json["all"] : json["takes"][row.take];
    entry = {{"graded_s", row.graded_s}, {"median_shot_s", row.median_shot_s}};
    for (const auto& [name, column] : kColumns)
      entry[name] = {{"good", (row.*column).good}, {"bad", (row.*column).bad}};
  }
  return json.dump(2, ' ', /*ensure_ascii=*/false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace sav
