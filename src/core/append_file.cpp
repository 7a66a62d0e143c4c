#include "core/append_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace sav {

AppendFile::AppendFile(const std::filesystem::path& path)
    : descriptor_(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {}

AppendFile::~AppendFile() { close(descriptor_); }

int64_t AppendFile::size() const { return lseek(descriptor_, 0, SEEK_END); }

bool AppendFile::append(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) return false;
    bytes.remove_prefix(written);
  }
  return true;
}

bool AppendFile::clear() const { return ftruncate(descriptor_, 0) == 0; }

bool AppendFile::flush() const { return fsync(descriptor_) == 0; }

bool AppendFile::lock() const { return flock(descriptor_, LOCK_EX) == 0; }

bool AppendFile::try_lock() const { return flock(descriptor_, LOCK_EX | LOCK_NB) == 0; }

}  // namespace sav
