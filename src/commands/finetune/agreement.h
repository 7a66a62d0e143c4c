#pragma once

#include <string>
#include <vector>

#include "commands/finetune/final_edits.h"

namespace sav {

// How far other edits of the same shoots match the final ones, in their test parts.

/// The final edits themselves, and staying on the camera that their training parts show most.
std::vector<Agreement> naive_agreement(const std::vector<AnalyzedEdit>& edited_shoots);

/// `model` edits each whole shoot as sav-select would, with no sight of the final edit.
Agreement agreement_of(std::string name, const StoredModel& model, const RunContext& context,
                       const std::vector<AnalyzedEdit>& edited_shoots);

Time tested_time(const std::vector<AnalyzedEdit>& edited_shoots);

std::string to_json(const std::vector<Agreement>& rows, double held_out_s);

}  // namespace sav
