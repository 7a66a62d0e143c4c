#include "core/files.h"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/fail.h"
#include "core/read_log.h"
#include "core/text.h"

namespace sav {
namespace {

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

void require_file(const fs::path& path) {
  if (access(path.c_str(), R_OK) != 0) {
    if (errno == ENOENT) fail_in(path, "no such file; check the path");
    fail_in(path, "cannot read it ({}); check the path and its permissions", last_error());
  }
  if (fs::is_directory(path)) fail_in(path, "is a folder; name a file");
  if (!fs::is_regular_file(path)) fail_in(path, "is a pipe or a device; save it to a file first");
  if (fs::file_size(path) == 0) fail_in(path, "the file is empty; copy or export it again");
  ReadLog::note(path);
}

fs::path plain_path(const fs::path& path) {
  fs::path plain;
  for (const fs::path& name : fs::absolute(path)) {
    if (name == "..") {
      plain = fs::weakly_canonical(plain).parent_path();
    } else if (name != ".") {
      plain /= name;
    }
  }
  return plain;
}

std::string extension_of(const fs::path& path) { return to_lower(path.extension().string()); }

MappedFile::MappedFile(const fs::path& path) {
  require_file(path);
  size_ = fs::file_size(path);
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  address_ = descriptor < 0 ? MAP_FAILED : mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
  const std::string cause = last_error();
  close(descriptor);
  if (address_ == MAP_FAILED)
    throw SystemError(fmt::format("{}: cannot read it ({}); check the drive and ulimit", path.string(), cause));
}

MappedFile::~MappedFile() { munmap(address_, size_); }

ScratchFolder::ScratchFolder() {
  std::string name = fs::temp_directory_path() / "sav-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw SystemError(fmt::format("{}: cannot make it ({}); set TMPDIR to another folder", name,
                                  std::generic_category().message(errno)));
  }
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace sav
