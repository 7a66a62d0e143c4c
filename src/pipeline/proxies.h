#pragma once

#include "pipeline/stage.h"
#include "report/review_page.h"
#include "sav/edit.h"

namespace sav {

/// Stages the proxies that a page in `folder` needs and that are not there yet. They hold all of the shoot's footage,
/// and are named after what they are made from, so every edit of the shoot shares them.
ReviewMedia stage_proxies(const Edit& edit, const fs::path& folder, const Stage& stage);

}  // namespace sav
