#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/cache.h"
#include "samples/corpus.h"

namespace sav {

/// A video's sentences, and the entry that holds their features.
struct NarrationRecord {
  std::vector<TimeSpan> spans;  ///< Empty without narration, like the rest.
  std::vector<int64_t> first_rows;
  std::filesystem::path entry;
  std::vector<std::string> texts;
  bool operator==(const NarrationRecord&) const = default;
};

/// What a corpus keeps of a video beside its features. Entries are named from the corpus's root, so it can be moved.
struct VideoRecord {
  std::filesystem::path source;
  std::vector<LabelledSpan> shots, clips;
  std::filesystem::path frames_entry;
  NarrationRecord narration;

  [[nodiscard]] Time duration() const { return shots.back().span.end; }
  [[nodiscard]] TensorMap to_tensors() const;
  static VideoRecord from_tensors(const TensorMap& tensors);
  /// An entry that is missing or damaged is an Error.
  static VideoRecord read(const std::filesystem::path& entry) {
    return from_tensors(sav::to_tensors(read_entry(entry)));
  }
};

/// Several strings of bytes as one entry.
TensorMap pack_thumbnails(const std::vector<std::string>& thumbnails);
std::vector<std::string> unpack_thumbnails(const TensorMap& tensors);

}  // namespace sav
