#pragma once

#include "datasets/manifest.h"

namespace sav {

// Each gives the entries of every split, in any order.

Manifest read_howto100m(const std::filesystem::path& root, const ManifestOptions& options);
Manifest read_egoexo4d(const std::filesystem::path& root, const ManifestOptions& options);
Manifest read_charades_ego(const std::filesystem::path& root);

}  // namespace sav
