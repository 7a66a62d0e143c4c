#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sav/evaluation.h"

namespace sav {

enum class Grade { kBad, kFair, kGood };

/// How good a camera would be on screen during a span.
struct CameraGrade {
  int camera = 0;
  TimeSpan span;
  Grade grade = Grade::kFair;
};

struct GradedShot {
  int camera = 0;
  TimeSpan span;
  double confidence = 1;
  std::vector<int> rolling;  ///< The cameras that a control may show in its place, its own included.
};

struct GradedEdit {
  std::string take;
  std::vector<GradedShot> shots;
  std::vector<CameraGrade> grades;
};

/// All of `edits` together, without a name. Time in which the camera on screen has no grade does not count.
EditEvaluation score_edits(std::span<const GradedEdit> edits);

std::string to_table(std::span<const EditEvaluation> evaluations);
std::string to_json(std::span<const EditEvaluation> evaluations);

}  // namespace sav
