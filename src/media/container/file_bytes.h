#pragma once

#include <filesystem>
#include <vector>

#include "media/libav.h"

namespace sav {

/// The first bytes of one or more local files, end to end, as one file for libav to read.
class FileBytes {
 public:
  struct Part {
    std::filesystem::path path;
    int64_t size = 0;
  };

  /// Throws an Error if a file cannot be opened.
  explicit FileBytes(std::vector<Part> parts);
  ~FileBytes();
  FileBytes(const FileBytes&) = delete;
  FileBytes& operator=(const FileBytes&) = delete;

  [[nodiscard]] AVIOContext* io() const { return io_; }
  /// Throws an Error if the system has failed to read a file, which says nothing about what the file holds.
  void require_no_read_error() const;

 private:
  int read(uint8_t* bytes, int count);
  int64_t seek(int64_t offset, int whence);

  std::vector<Part> parts_;
  std::vector<FilePtr> files_;
  int64_t position_ = 0;
  int error_ = 0;
  size_t failed_part_ = 0;
  AVIOContext* io_ = nullptr;
};

}  // namespace sav
