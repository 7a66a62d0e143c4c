#include "commands/finetune/agreement.h"

#include <algorithm>

#include "commands/select/shot_chooser.h"
#include "timeline/frame_grid.h"

namespace sav {
namespace {

/// What the final edit shows within its parts for `purpose`.
std::vector<Showing> shown_in(const AnalyzedEdit& edited, Purpose purpose) {
  std::vector<Showing> pieces;
  for (const TimeSpan& part : edited.parts(purpose)) {
    for (const Showing& shot : edited.shown) {
      if (!shot.span.overlap(part).empty()) pieces.push_back({shot.camera, shot.span.overlap(part)});
    }
  }
  return pieces;
}

Agreement compare(std::string name, const std::vector<AnalyzedEdit>& edited_shoots,
                  const std::function<std::vector<Showing>(const AnalyzedEdit&)>& edit_of) {
  Time same_view{}, same_camera{};
  ShotTally tally;
  for (const AnalyzedEdit& edited : edited_shoots) {
    const std::vector<Camera>& cameras = edited.analyzed.shoot.cameras;
    const std::vector<Showing> shots = edit_of(edited);
    for (const Showing& wanted : shown_in(edited, Purpose::kTest)) {
      tally.add(shots, edited.analyzed.shoot, {wanted.span});
      for (const Showing& shot : shots) {
        const Time both = std::max(shot.span.overlap(wanted.span).length(), Time{});
        if (cameras[shot.camera].view == cameras[wanted.camera].view) same_view += both;
        if (shot.camera == wanted.camera) same_camera += both;
      }
    }
  }
  const double total_s = to_seconds(tested_time(edited_shoots));
  return {std::move(name), 100 * to_seconds(same_view) / total_s, 100 * to_seconds(same_camera) / total_s,
          tally.cuts * 60 / total_s};
}

std::vector<Showing> favourite_camera(const AnalyzedEdit& edited) {
  std::vector<Time> times(edited.analyzed.shoot.cameras.size());
  for (const Showing& piece : shown_in(edited, Purpose::kTraining)) times[piece.camera] += piece.span.length();
  return {{static_cast<int>(std::ranges::max_element(times) - times.begin()),
           {edited.borders.front(), edited.borders.back()}}};
}

}  // namespace

std::vector<Agreement> naive_agreement(const std::vector<AnalyzedEdit>& edited_shoots) {
  return {compare("final edit", edited_shoots, &AnalyzedEdit::shown),
          compare("most used camera", edited_shoots, favourite_camera)};
}

Agreement agreement_of(std::string name, const StoredModel& model, const RunContext& context,
                       const std::vector<AnalyzedEdit>& edited_shoots) {
  ShootAnalyzer analyzer(context.analysis(), model);
  const ShotChooser chooser(model, context);
  return compare(std::move(name), edited_shoots, [&](const AnalyzedEdit& edited) {
    AnalyzedShoot analyzed = std::move(analyzer.analyze({footage_of(edited.analyzed.shoot)}).front());
    if (chooser.uses_narration()) analyzer.add_narration(analyzed, edited.narration);
    const EditRequest request{edited.rate, {editable_frames(analyzed.shoot, edited.rate)}};
    std::vector<Showing> shots;
    for (const Shot& shot : chooser.choose(analyzed, edited.narration, Framer(analyzed), request)) {
      shots.push_back({shot.camera, edited.rate.times_of(shot.shoot)});
    }
    return shots;
  });
}

Time tested_time(const std::vector<AnalyzedEdit>& edited_shoots) {
  ShotTally tally;
  for (const AnalyzedEdit& edited : edited_shoots)
    tally.add(edited.shown, edited.analyzed.shoot, edited.parts(Purpose::kTest));
  return tally.shown;
}

std::string to_json(const std::vector<Agreement>& rows, double held_out_s) {
  nlohmann::ordered_json json{{"held_out_s", held_out_s}};
  for (const Agreement& row : rows) {
    json["scorers"][row.scorer] = {
        {"same_view", row.same_view}, {"same_camera", row.same_camera}, {"cuts_per_minute", row.cuts_per_minute}};
  }
  return json.dump(2) + "\n";
}

}  // namespace sav
