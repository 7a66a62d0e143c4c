#include <array>
#include <cerrno>
#include <mutex>
#include <random>
#include <set>
#include <system_error>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/platform.h"

namespace sav {
namespace {

[[noreturn]] void fail_to_write(const fs::path& path, int cause = errno) {
  throw SystemError(fmt::format("{}: cannot write ({}); free some space or choose another folder", path.string(),
                                std::generic_category().message(cause)));
}

[[noreturn]] void fail_to_create(const fs::path& path, int cause) {
  if (cause == ENOSPC || cause == EDQUOT) fail_to_write(path, cause);
  fail_in(path, "cannot write there ({}); choose another folder", std::generic_category().message(cause));
}

/// On an SMB share a lock would shut out the video writer, which opens the file for itself.
bool has_advisory_locks(const fs::path& folder) { return !is_smb_share(folder); }

/// It differs between machines, whose locks on a shared file system may be hidden from each other.
const std::string& staging_prefix() {
  static const std::string prefix = [] {
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    return fmt::format(".sav-{:.8}-", hash_bytes(host.data()));
  }();
  return prefix;
}

/// A writer holds a lock on its file, so one without a lock is what a killed run left.
void remove_leftovers_once(const fs::path& folder) {
  static std::mutex mutex;
  static std::set<fs::path> swept;
  const std::scoped_lock lock(mutex);
  if (!swept.insert(folder).second) return;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if (entry.path().extension() != ".partial" || !entry.path().filename().native().starts_with(staging_prefix())) {
      continue;
    }
    const int descriptor = open(entry.path().c_str(), O_WRONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0) continue;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) unlink(entry.path().c_str());
    close(descriptor);
  }
}

}  // namespace

StagedFile::StagedFile(fs::path destination) : destination_(std::move(destination)) {
  std::error_code ignored;  // open() reports the cause.
  if (fs::is_directory(destination_, ignored)) fail_in(destination_, "is a folder; name a file to write");
  if (fs::is_other(destination_, ignored)) fail_in(destination_, "is a pipe or a device; name a file to write");
  const fs::path folder = fs::absolute(destination_).parent_path();
  std::error_code cause;
  fs::create_directories(folder, cause);
  if (cause) fail_to_create(destination_, cause.value());
  const bool locks = has_advisory_locks(folder);
  if (locks) remove_leftovers_once(folder);
  std::random_device random;
  while (true) {
    staging_ = destination_.parent_path() / fmt::format("{}{:08x}{:08x}.partial", staging_prefix(), random(), random());
    descriptor_ = open(staging_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0) {
      const int failure = errno;
      // A run that failed may just have taken away the folder that it made.
      if (failure == ENOENT && fs::create_directories(folder, ignored)) continue;
      fail_to_create(destination_, failure);
    }
    if (!locks) return;
    flock(descriptor_, LOCK_EX);
    // Until it was locked, another run may have taken it for a leftover.
    if (fs::exists(staging_, ignored)) return;
    close(descriptor_);
  }
}

StagedFile::~StagedFile() {
  close(descriptor_);
  if (!staging_.empty()) unlink(staging_.c_str());
}

void StagedFile::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) fail_to_write(destination_);
    bytes.remove_prefix(written);
  }
}

void StagedFile::flush() {
  if (fsync(descriptor_) != 0) fail_to_write(destination_);
}

void StagedFile::commit() {
  flush();
  if (rename(staging_.c_str(), destination_.c_str()) != 0) fail_to_write(destination_);
  staging_.clear();
}

void write_file(const fs::path& path, std::string_view bytes) {
  StagedFile file(path);
  file.append(bytes);
  file.commit();
}

}  // namespace sav
