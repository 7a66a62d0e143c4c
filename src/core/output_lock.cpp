// The lock is on one byte of the deepest folder that exists, at an offset hashed from the rest of the path. A folder
// takes read locks only, which never exclude each other, so each run takes its own and then asks whether there is
// another.

#include "core/output_lock.h"

#include <chrono>
#include <random>
#include <thread>

#include <fcntl.h>
#include <unistd.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/hash.h"

namespace sav {
namespace {

int open_folder(const fs::path& folder) { return open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC); }

struct flock byte_for(const fs::path& place, const fs::path& folder, short type) {
  struct flock byte{};
  byte.l_type = type;
  byte.l_whence = SEEK_SET;
  byte.l_start = static_cast<off_t>(hash_to_integer(place.lexically_relative(folder).native()) >> 2);
  byte.l_len = 1;
  return byte;
}

/// A descriptor does not see its own lock.
bool is_locked(int descriptor, const fs::path& place, const fs::path& folder) {
  struct flock byte = byte_for(place, folder, F_WRLCK);
  return fcntl(descriptor, F_OFD_GETLK, &byte) == 0 && byte.l_type != F_UNLCK;
}

/// Another run may have begun before `folder` was made.
bool is_locked_above(const fs::path& place, fs::path folder) {
  bool locked = false;
  while (!locked && folder.has_relative_path()) {
    folder = folder.parent_path();
    const int descriptor = open_folder(folder);
    if (descriptor < 0) continue;
    locked = is_locked(descriptor, place, folder);
    close(descriptor);
  }
  return locked;
}

}  // namespace

OutputLock::OutputLock(const fs::path& place, bool alone) {
  constexpr int kAttempts = 4;
  constexpr unsigned kLongestPauseMs = 40;
  fs::path folder = place.parent_path();
  for (std::error_code absent; !fs::exists(folder, absent);) folder = folder.parent_path();
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    // Two runs that begin at one instant see each other, and must not both give up.
    if (attempt > 0) std::this_thread::sleep_for(std::chrono::milliseconds(std::random_device()() % kLongestPauseMs));
    folder_ = open_folder(folder);
    if (folder_ < 0) return;
    struct flock byte = byte_for(place, folder, F_RDLCK);
    if (fcntl(folder_, F_OFD_SETLK, &byte) != 0 || !alone) return;
    if (!is_locked(folder_, place, folder) && !is_locked_above(place, folder)) return;
    close(folder_);
  }
  fail_in(place, "another run is making it; wait for that run, or choose another output");
}

OutputLock::~OutputLock() {
  if (folder_ >= 0) close(folder_);
}

}  // namespace sav
