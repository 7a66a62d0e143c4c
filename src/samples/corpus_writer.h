#pragma once

#include <mutex>
#include <optional>

#include "samples/corpus_layout.h"
#include "samples/video_record.h"

namespace sav {

/// Makes videos whose features are in a cache members of the corpus there. Any number of threads and processes may do
/// so at once. The first video settles how all are made, and the first with narration settles the text encoder.
class CorpusWriter {
 public:
  /// Refuses a corpus that was made in another way than `manifest` says.
  CorpusWriter(const Cache& cache, CorpusManifest manifest);

  /// Nothing if the video is absent, or if its record, frame features or thumbnails are missing or damaged.
  [[nodiscard]] std::optional<VideoRecord> find(const std::string& key) const;

  /// The entries that `record` names must exist. It is written last, so a video is in the corpus whole or not at all.
  void add(const std::string& key, const VideoRecord& record, const std::vector<std::string>& thumbnails);
  /// Gives a video that was found its present place and narration.
  void update(const std::string& key, VideoRecord found, const std::filesystem::path& source,
              const NarrationRecord& narration);

 private:
  void require_same(const CorpusManifest& stored) const;
  void settle_manifest(bool with_text);

  std::filesystem::path root_;
  CorpusManifest manifest_;
  std::mutex mutex_;  ///< On NFS a file lock keeps out other processes only.
};

}  // namespace sav
