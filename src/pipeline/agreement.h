#pragma once

#include <string>
#include <vector>

#include "pipeline/final_edits.h"

namespace sav {

// How far other edits of the same shoots match the final ones, in their test parts.

/// The final edits themselves, and staying on the camera that their training parts show most.
std::vector<Agreement> naive_agreement(const std::vector<FinalCut>& cuts);

/// `model` edits each whole shoot as sav-select would, with no sight of the final edit.
Agreement agreement_of(std::string name, const StoredModel& model, const Workbench& bench,
                       const std::vector<FinalCut>& cuts);

Time tested_time(const std::vector<FinalCut>& cuts);

std::string to_json(const std::vector<Agreement>& rows, double held_out_s);

}  // namespace sav
