#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/append_file.h"
#include "core/files.h"

namespace sav {

/// Keeps other processes, huggingface_hub included, from fetching the same blob.
class BlobLock {
 public:
  /// Blocks until the lock is free.
  explicit BlobLock(const fs::path& path);

 private:
  AppendFile file_;
};

/// A blob that is being downloaded, under the blob's lock. Its file is kept, so that the next run can resume it.
class PartialBlob {
 public:
  explicit PartialBlob(const fs::path& blob);

  [[nodiscard]] const fs::path& path() const { return path_; }
  [[nodiscard]] int64_t size() const { return file_.size(); }
  void append(std::string_view bytes);
  void clear();
  /// Flushes to the disk and takes the blob's name.
  void commit();

 private:
  fs::path blob_;
  fs::path path_;
  AppendFile file_;
};

/// One model's part of the Hugging Face cache:
///
///     models--OWNER--NAME/refs/REVISION           the commit that a branch or tag stood for
///                         blobs/CHECKSUM          content
///                         snapshots/COMMIT/FILE   a link to a blob
///                         .no_exist/COMMIT/FILE   marks a file that the commit lacks
///     .locks/models--OWNER--NAME/CHECKSUM.lock
class ModelCache {
 public:
  ModelCache(const fs::path& root, std::string_view model);

  [[nodiscard]] const fs::path& folder() const { return folder_; }
  [[nodiscard]] std::optional<std::string> commit_of(const std::string& revision) const;
  void remember_commit(const std::string& revision, const std::string& commit);

  [[nodiscard]] fs::path snapshot(const std::string& commit) const { return folder_ / "snapshots" / commit; }
  [[nodiscard]] bool is_known_missing(const std::string& commit, const std::string& file) const;
  void remember_missing(const std::string& commit, const std::string& file);

  [[nodiscard]] fs::path blob(const std::string& checksum) const { return folder_ / "blobs" / checksum; }
  [[nodiscard]] BlobLock lock(const std::string& checksum) const { return BlobLock(locks_ / (checksum + ".lock")); }
  /// Makes a blob appear in a snapshot, and returns its path there.
  fs::path link(const std::string& commit, const std::string& file, const std::string& checksum);

 private:
  fs::path folder_;
  fs::path locks_;
};

}  // namespace sav
