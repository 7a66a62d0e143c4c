#pragma once

// Guesses for a RunProgress, of how long each step of an edit takes.

#include <vector>

#include "analysis/context.h"
#include "core/progress.h"
#include "ingest/recording.h"
#include "sav/edit.h"
#include "sav/export.h"

namespace sav {

/// Before sync, from the files' headers alone. It assumes that nothing is cached, and that all the time is kept.
void expect_all_steps(RunProgress& progress, const std::vector<Device>& devices, const FrameOptions& frames,
                      const Outputs& outputs, bool transcribes);

void expect_transcription(RunProgress& progress, Time speech);

void expect_outputs(RunProgress& progress, const Edit& edit, const Outputs& outputs);

}  // namespace sav
