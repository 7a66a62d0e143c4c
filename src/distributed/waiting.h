#pragma once

#include <functional>
#include <optional>

#include "sav/time.h"

namespace sav {

/// SAV_RANK_TIMEOUT, or ten minutes.
Time rank_timeout();

/// Asks `is_done` until it says yes, and gives up with a SystemError after `timeout`.
void wait_for_ranks(const std::function<bool()>& is_done, std::optional<Time> timeout);

}  // namespace sav
