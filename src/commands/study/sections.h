#pragma once

#include "commands/study/runner.h"
#include "report/study_page.h"

namespace sav {

/// A table or figure of the paper.
struct SectionRecipe {
  std::string id;
  bool needs_selector = false, has_retrieval = false, has_view_select = false;
  std::function<std::vector<StudySection>(StudyRunner&, const StudyPlan&, const StudyOptions&)> make;
};

/// Those that `plan` asks for and has the data for, in the paper's order. Naming another in `only` is an Error.
std::vector<SectionRecipe> sections_of(const StudyPlan& plan, const std::filesystem::path& file);

}  // namespace sav
