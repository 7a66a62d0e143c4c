#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "narration/narration.h"
#include "sav/dataset.h"
#include "sav/view.h"

namespace sav {

struct DatasetVideo {
  std::string path;
  std::optional<View> view;  ///< Absent for an edited video.
  std::string camera;        ///< Its name in a take.
};

/// A video or a take that is on disk.
struct DatasetEntry {
  std::string id;
  std::string split;                 ///< train, val or test.
  std::string group;                 ///< A category, a scenario, or the pair that it belongs to.
  std::vector<DatasetVideo> videos;  ///< For a take: the head camera, the best wide one, and the other wide ones.
  std::string narration;             ///< The file that holds it; empty if there is none.
  TimeSpan activity{{}, kMaxTime};   ///< The part of a take in which the task is done.
};

/// Any data set, whatever its layout.
struct Manifest {
  std::vector<DatasetEntry> entries;  ///< The selected entries, sorted by id.
  int64_t found = 0;
  std::vector<std::string> missing;  ///< Listed, and not on disk.

  using Reader = std::function<Narration(const DatasetEntry&)>;
  /// Both read the file only when they are called, and give an empty result for an entry that has none.
  Reader narration = [](const DatasetEntry&) { return Narration(); };
  Reader descriptions = narration;  ///< What a take's annotators saw happen.
};

struct ManifestOptions {
  int per_category = 500;                ///< HowTo100M: the most videos of a second-level category.
  double test_share = 0;                 ///< HowTo100M has no splits of its own.
  bool narrated_only = true;             ///< Ego-Exo4D: the narrate-and-act takes.
  bool narrate_by_descriptions = false;  ///< Ego-Exo4D: the atomic descriptions stand in for the transcript.
};

/// Reads the index files and looks for the videos, but opens none.
Manifest read_manifest(const DatasetSource& source, const ManifestOptions& options);

/// As read_manifest(), but throws an Error if nothing is selected, and says what is missing.
Manifest require_manifest(const DatasetSource& source, const ManifestOptions& options);

/// Reads "howto100m", "Ego-Exo4D" and so on, or throws an Error that lists them.
Dataset parse_dataset(std::string_view name);

/// Whether `root` is a download of Ego-Exo4D.
bool holds_egoexo4d(const std::filesystem::path& root);

}  // namespace sav
