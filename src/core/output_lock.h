#pragma once

#include <filesystem>

namespace sav {

/// Tells other runs on this machine that a file is being made. It puts nothing on the disk, and ends with the process.
/// Where the file system has no locks, it tells nothing.
class OutputLock {
 public:
  /// `place` is absolute, and its folders need not exist. If `alone`, throws an Error where another run holds it.
  OutputLock(const std::filesystem::path& place, bool alone);
  ~OutputLock();
  OutputLock(const OutputLock&) = delete;
  OutputLock& operator=(const OutputLock&) = delete;

 private:
  int folder_ = -1;
};

}  // namespace sav
