#pragma once

// Which files are one camera's? Their names and folders say what to try first, and sync decides.

#include <functional>
#include <string>
#include <vector>

#include "core/cache.h"
#include "ingest/recording.h"
#include "sav/sources.h"

namespace sav {

/// Is told the devices before the slow work on them begins.
using DevicesFound = std::function<void(const std::vector<Device>&)>;

struct SyncedDevices {
  std::vector<Device> devices;
  std::vector<std::string> notes;  ///< As SelectResult::notes.
};

/// Throws an Error if no grouping can be synced.
SyncedDevices group_and_sync(const Sources& sources, const Cache& cache, const DevicesFound& on_found);

}  // namespace sav
