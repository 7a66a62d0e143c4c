#pragma once

#include "commands/common/settings.h"
#include "distributed/ranks.h"
#include "models/stored_model.h"
#include "samples/splits.h"

namespace sav {

/// Fits the head on NextViewCues to all but the test videos, and stores it in `model`. It is left out if they show only
/// one view.
void add_next_view_head(StoredModel& model, const Split& data, const Settings& settings, Ranks& ranks);

/// How much the trained network counts, from 0 to 1, by how far it beats the rest of `model` on `held_out`: its
/// next-view head, or else the starter. Nothing if there are too few switches to tell.
std::optional<double> measure_network_weight(const StoredModel& model, const ShootSet& held_out,
                                             const ScorerOptions& options, Ranks& ranks);

}  // namespace sav
