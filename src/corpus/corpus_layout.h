#pragma once

#include <filesystem>

#include "corpus/corpus.h"
#include "corpus/feature_store.h"

namespace sav {

/// What all videos of a corpus share.
struct CorpusManifest {
  CorpusInfo info;
  nlohmann::json shot_settings;  ///< The config's "shots" group.
  std::string classifier;        ///< A hash of its weights.

  static std::filesystem::path path_in(const std::filesystem::path& root) { return root / "corpus.json"; }
  static CorpusManifest read(const std::filesystem::path& root);
  void write(const std::filesystem::path& root) const;
};

/// A VideoRecord for each video.
inline Shelf record_shelf(const std::filesystem::path& root) { return Shelf(root / "videos"); }
inline Shelf thumbnail_shelf(const std::filesystem::path& root) { return Shelf(root / "thumbnails"); }

}  // namespace sav
