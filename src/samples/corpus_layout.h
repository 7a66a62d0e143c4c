#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "features/feature_store.h"
#include "samples/corpus.h"

namespace sav {

/// What all videos of a corpus share.
struct CorpusManifest {
  CorpusInfo info;
  nlohmann::json shot_settings;  ///< The config's "shots" group.
  std::string classifier;        ///< A hash of its weights.
  /// "whisper" and "language" for videos without a narration file. It is empty if those are not transcribed.
  std::map<std::string, std::string> transcription;

  static std::filesystem::path path_in(const std::filesystem::path& root) { return root / "corpus.json"; }
  static CorpusManifest read(const std::filesystem::path& root);
  void write(const std::filesystem::path& root) const;
};

/// A VideoRecord for each video.
inline CacheFolder record_folder(const std::filesystem::path& root) { return CacheFolder(root / "videos"); }
inline CacheFolder thumbnail_folder(const std::filesystem::path& root) { return CacheFolder(root / "thumbnails"); }

}  // namespace sav
