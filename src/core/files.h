#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace sav {

namespace fs = std::filesystem;

/// Throws an Error unless `path` is a readable, regular file with something in it.
void require_file(const fs::path& path);

/// Absolute and without "..", which editing programs may not follow. Links are resolved only as far as that needs.
fs::path plain_path(const fs::path& path);

/// The extension in lower case, with its dot.
std::string extension_of(const fs::path& path);

/// A UTF-8 or UTF-16 file of at most 256 MB, as UTF-8 without a byte-order mark and with every line end as '\n'.
std::string read_text(const fs::path& path);

inline constexpr std::string_view kReplacementCharacter = "\uFFFD";

/// As read_text(), but bytes that are no character become kReplacementCharacter instead of an Error.
std::string read_text_with_replacements(const std::filesystem::path& path);

/// A whole file, read-only, paged in on demand.
class MappedFile {
 public:
  explicit MappedFile(const fs::path& path);
  ~MappedFile();
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  [[nodiscard]] std::string_view bytes() const { return {static_cast<const char*>(address_), size_}; }

 private:
  void* address_ = nullptr;
  size_t size_ = 0;
};

/// An output that appears whole or not at all. Write to staging_path(), then commit(); otherwise nothing is left.
class StagedFile {
 public:
  /// Creates the missing folders above `destination`, and an empty hidden file beside it.
  explicit StagedFile(fs::path destination);
  ~StagedFile();
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;

  [[nodiscard]] const fs::path& destination() const { return destination_; }
  [[nodiscard]] const fs::path& staging_path() const { return staging_; }
  void append(std::string_view bytes);
  /// Forces the bytes to the disk. A network drive may report only here that it is full.
  void flush();
  /// Flushes, and replaces the destination.
  void commit();

 private:
  fs::path destination_;
  fs::path staging_;
  int descriptor_ = -1;
};

/// A new folder among the system's temporary files, which is removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

/// Replaces `path` with `bytes`, whole or not at all.
void write_file(const fs::path& path, std::string_view bytes);

}  // namespace sav
