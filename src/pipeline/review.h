#pragma once

#include "pipeline/stage.h"
#include "sav/edit.h"
#include "sav/export.h"

namespace sav {

/// Writes the review page to `path`, and the proxies that it plays into a folder beside it.
void write_review(const Edit& edit, const Dialect& dialect, const fs::path& path, const Stage& stage);

}  // namespace sav
