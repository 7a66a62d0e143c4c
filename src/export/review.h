#pragma once

#include <functional>

#include "core/files.h"
#include "report/review_page.h"
#include "sav/edit.h"
#include "sav/export.h"

namespace sav {

/// Begins one of a command's output files. They are committed together, once all are whole.
using Stage = std::function<StagedFile&(const fs::path&)>;

/// Writes the review page to `path`, and the proxies that it plays into a folder beside it.
void write_review(const Edit& edit, const Dialect& dialect, const fs::path& path, const Stage& stage);

/// Makes the proxies that a page in `folder` needs and that are not there yet.
ReviewMedia make_proxies(const Edit& edit, const fs::path& folder);

}  // namespace sav
