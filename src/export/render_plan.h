#pragma once

#include "media/render/render.h"
#include "sav/edit.h"

namespace sav {

/// The edit as the renderer takes it, from the same events as the timelines.
RenderPlan render_plan(const Edit& edit);

}  // namespace sav
