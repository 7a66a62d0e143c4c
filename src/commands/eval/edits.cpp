#include <map>

#include "analysis/labelled_takes.h"
#include "analysis/take_folder.h"
#include "commands/select/shot_chooser.h"
#include "commands/train/training_folder.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/output_set.h"
#include "core/table.h"
#include "core/text.h"
#include "metrics/edit_metrics.h"
#include "sav/evaluation.h"
#include "timeline/camera_names.h"
#include "timeline/edit_format.h"
#include "timeline/frame_grid.h"

namespace sav {
namespace {

/// It grades one camera or, as a best view, all: those of that view as good and the others as bad.
struct GradeRow {
  int line = 0;
  TimeSpan span;
  std::string camera;
  Grade grade = Grade::kGood;
  std::optional<View> view;
};

std::map<std::string, std::vector<GradeRow>> read_grade_rows(const fs::path& file) {
  const Table table(file, {{{"take"}},
                           {{"start_s", "start"}},
                           {{"end_s", "end"}},
                           {{"camera"}, false},
                           {{"grade"}, false},
                           {{"view"}, false}});
  const bool has_grades = table.has("camera") && table.has("grade");
  if (!has_grades && !table.has("view")) fail_in(file, "needs the columns camera and grade, or else view; add them");
  const std::map<std::string, Grade> grades{{"bad", Grade::kBad}, {"fair", Grade::kFair}, {"good", Grade::kGood}};
  std::map<std::string, std::vector<GradeRow>> rows;
  for_each_label(table, file, [&](size_t i, const std::string& take, TimeSpan span) {
    GradeRow row{table.line(i), span, std::string(table.text(i, "camera"))};
    if (!has_grades) {
      row.view = table.view(i, "view");
    } else if (const auto grade = grades.find(to_lower(table.text(i, "grade"))); grade != grades.end()) {
      row.grade = grade->second;
    } else {
      fail_in(file, "line {} has the grade \"{}\"; write good, fair or bad", row.line, table.text(i, "grade"));
    }
    rows[take].push_back(row);
  });
  return rows;
}

std::vector<CameraGrade> to_grades(const std::vector<GradeRow>& rows, const Shoot& shoot, const fs::path& file) {
  std::vector<CameraGrade> grades;
  for (const GradeRow& row : rows) {
    if (!row.view) {
      grades.push_back(
          {find_camera(shoot, row.camera, fmt::format("{}: line {}", file.string(), row.line)), row.span, row.grade});
      continue;
    }
    for (int camera = 0; camera < std::ssize(shoot.cameras); ++camera) {
      grades.push_back({camera, row.span, shoot.cameras[camera].view == *row.view ? Grade::kGood : Grade::kBad});
    }
  }
  return grades;
}

std::vector<GradedShot> edit_take(const AnalyzedShoot& analyzed, const Narration& narration,
                                  const ShotChooser& chooser) {
  const Shoot& shoot = analyzed.shoot;
  const FrameRate rate = default_edit_format(shoot).rate;
  std::vector<GradedShot> shots;
  for (const Shot& shot :
       chooser.choose(analyzed, narration, Framer(analyzed), {rate, {editable_frames(shoot, rate)}})) {
    GradedShot& graded = shots.emplace_back(GradedShot{shot.camera, rate.times_of(shot.shoot), shot.confidence});
    const auto covers = [&](const Clip& clip) { return clip.span().contains(graded.span.middle()); };
    for (int camera = 0; camera < std::ssize(shoot.cameras); ++camera) {
      if (camera == shot.camera || std::ranges::any_of(shoot.cameras[camera].clips, covers))
        graded.rolling.push_back(camera);
    }
  }
  return shots;
}

}  // namespace

std::vector<EditEvaluation> evaluate_edits(const EvaluationOptions& options) {
  ranks_of(options.run).require_single_process("measuring whole edits");
  const fs::path& file = options.takes.labels;
  OutputSet files({file, options.run.config}, options.run.force);
  if (!options.model.empty()) files.protect(TrainingFolder::files_in(options.model));
  if (!options.json.empty()) files.reserve(options.json);
  const std::map<std::string, std::vector<GradeRow>> rows = read_grade_rows(file);
  const StoredModel model = load_editing_model(options.model);
  const RunContext context(options.run, model.settings);
  const ShotChooser chooser(model, context);
  ShootAnalyzer analyzer(context.analysis_for_edit(model), model);

  const fs::path root = options.takes.root.empty() ? file.parent_path() : options.takes.root;
  std::vector<GradedEdit> edits;
  for (const auto& [name, take_rows] : rows) {
    const TakeSource take = find_take(root / name, context.cache);
    const AnalyzedShoot analyzed = std::move(analyze_takes({take}, analyzer, chooser.uses_narration()).front());
    const std::string key = key_of(analyzed.shoot, context.cache);
    if (model.validated_on.contains(key)) spdlog::warn("{} chose the model's best step, so it is not held out", name);
    if (model.trained_on.contains(key)) {
      spdlog::info("Leaving out {}, which the model was trained on", name);
      continue;
    }
    const Narration narration = take.narrate ? take.narrate(analyzed.shoot) : Narration();
    edits.push_back({name, edit_take(analyzed, narration, chooser), to_grades(take_rows, analyzed.shoot, file)});
  }
  if (edits.empty()) fail_in(model.source, "was trained on every take here; evaluate it on others");

  std::vector<EditEvaluation> evaluations;
  for (const GradedEdit& edit : edits) {
    evaluations.push_back(score_edits({&edit, 1}));
    evaluations.back().take = edit.take;
    if (evaluations.back().graded_s == 0)
      fail_in(file, "grades nothing that the edit of {} shows; check its times, and grade every camera", edit.take);
  }
  evaluations.push_back(score_edits(edits));
  if (!options.json.empty()) files.stage(options.json).append(to_json(evaluations));
  files.commit();
  return evaluations;
}

}  // namespace sav
