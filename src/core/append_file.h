#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace sav {

/// A file that stays in place while it grows, or that only serves as a lock. A call that fails gives false and sets
/// errno, so that its owner can word the error.
class AppendFile {
 public:
  /// Creates the file if it is missing.
  explicit AppendFile(const std::filesystem::path& path);
  ~AppendFile();
  AppendFile(const AppendFile&) = delete;
  AppendFile& operator=(const AppendFile&) = delete;

  [[nodiscard]] bool is_open() const { return descriptor_ >= 0; }
  [[nodiscard]] int64_t size() const;
  [[nodiscard]] bool append(std::string_view bytes) const;
  [[nodiscard]] bool clear() const;
  /// Forces the bytes to the disk.
  [[nodiscard]] bool flush() const;

  /// Keeps other processes out until the file is closed, or this process dies.
  [[nodiscard]] bool lock() const;
  /// As lock(), but fails with EWOULDBLOCK where that would wait.
  [[nodiscard]] bool try_lock() const;

 private:
  int descriptor_;
};

}  // namespace sav
