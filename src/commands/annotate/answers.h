#pragma once

#include <nlohmann/json.hpp>

#include "commands/annotate/questions.h"
#include "core/output_set.h"

namespace sav {

/// One person's answers to one page.
struct Sheet {
  size_t page = 0;
  std::string person;
  double saved_ms = 0;
  /// By question: null where there is none yet, the name of a choice, or ranges as [begin, end] in seconds.
  std::vector<nlohmann::json> answers;
};

/// The sheets that `options` names, oldest first.
std::vector<Sheet> read_sheets(const MergeOptions& options, const Questionnaire& questionnaire);

/// merge_votes() for pages on which people marked highlights.
MergeResult merge_marks(const MergeOptions& options, const Questionnaire& questionnaire, OutputSet& outputs);

}  // namespace sav
