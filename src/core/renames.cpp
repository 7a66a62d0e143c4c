#include "core/renames.h"

#include <cerrno>
#include <cstdio>
#include <ranges>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include "core/fail.h"
#include "core/platform.h"

namespace sav {
namespace {

[[noreturn]] void fail_to_rename(const fs::path& path, int cause = errno) {
  const std::string why = std::generic_category().message(cause);
  // This is how a drive formatted for Windows refuses a name with a colon or a question mark.
  if (cause == EINVAL || cause == ENOENT || cause == EILSEQ || cause == ENAMETOOLONG) {
    fail_in(path, "cannot write under this name ({}); choose a plainer one", why);
  }
  throw SystemError(fmt::format("{}: cannot write ({}); free some space or choose another folder", path.string(), why));
}

/// Returns 0 or an errno.
int rename_unless_taken(const fs::path& from, const fs::path& to) {
  const int refusal = rename_exclusive(from, to);
  if (refusal != EINVAL && refusal != ENOSYS && refusal != ENOTSUP) return refusal;
  // NFS and WSL's view of Windows drives lack that call.
  if (link(from.c_str(), to.c_str()) == 0) {
    unlink(from.c_str());
    return 0;
  }
  // Some FUSE drives lack links too. An empty file then holds the name for an instant.
  const int holder = open(to.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (holder < 0) return errno;
  close(holder);
  if (rename(from.c_str(), to.c_str()) == 0) return 0;
  const int cause = errno;
  unlink(to.c_str());
  return cause;
}

/// It is named like a staged file, so that a later run clears it away after a kill.
fs::path waiting_place(const StagedFile& file) {
  return fs::path(file.staging_path()).replace_extension(".earlier.partial");
}

}  // namespace

Renames::~Renames() {
  for (const auto& [path, earlier] : changes_ | std::views::reverse) {
    if (earlier.empty()) {
      unlink(path.c_str());
    } else {
      std::rename(earlier.c_str(), path.c_str());
    }
  }
}

bool Renames::create(const StagedFile& file) {
  const int cause = rename_unless_taken(file.staging_path(), file.destination());
  if (cause == EEXIST) return false;
  if (cause != 0) fail_to_rename(file.destination(), cause);
  changes_.push_back({file.destination(), {}});
  return true;
}

void Renames::replace(const StagedFile& file) {
  const fs::path &path = file.destination(), earlier = waiting_place(file);
  // With a second link to the earlier file, its name never stands empty.
  const bool is_linked = link(path.c_str(), earlier.c_str()) == 0;
  if (!is_linked && errno != ENOENT) remove(file);
  if (rename(file.staging_path().c_str(), path.c_str()) != 0) {
    const int cause = errno;
    if (is_linked) unlink(earlier.c_str());
    fail_to_rename(path, cause);
  }
  changes_.push_back({path, is_linked ? earlier : fs::path()});
}

void Renames::remove(const StagedFile& file) {
  const fs::path earlier = waiting_place(file);
  if (rename(file.destination().c_str(), earlier.c_str()) == 0) {
    changes_.push_back({file.destination(), earlier});
  } else if (errno != ENOENT) {
    fail_to_rename(file.destination());
  }
}

void Renames::keep() {
  for (const Change& change : changes_) {
    if (!change.earlier.empty()) unlink(change.earlier.c_str());
  }
  changes_.clear();
}

}  // namespace sav
