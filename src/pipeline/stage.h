#pragma once

#include <functional>

#include "core/files.h"

namespace sav {

/// Begins one of a command's output files. They are committed together, once all are whole.
using Stage = std::function<StagedFile&(const fs::path&)>;

}  // namespace sav
