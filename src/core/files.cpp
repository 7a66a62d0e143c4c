#include "core/files.h"

#include <cerrno>
#include <random>
#include <system_error>

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/mman.h>
#include <unistd.h>

#include "core/fail.h"
#include "core/text.h"

namespace sav {
namespace {

constexpr size_t kMaxTextBytes = size_t{256} << 20;

std::string last_error() { return std::generic_category().message(errno); }

[[noreturn]] void fail_to_write(const fs::path& path) {
  throw SystemError(
      fmt::format("{}: cannot write ({}); free some space or choose another folder", path.string(), last_error()));
}

}  // namespace

void require_file(const fs::path& path) {
  if (access(path.c_str(), R_OK) != 0) {
    if (errno == ENOENT) fail_in(path, "no such file; check the path");
    fail_in(path, "cannot read it ({}); check the path and its permissions", last_error());
  }
  if (fs::is_directory(path)) fail_in(path, "is a folder; name a file");
  if (!fs::is_regular_file(path)) fail_in(path, "is a pipe or a device; save it to a file first");
  if (fs::file_size(path) == 0) fail_in(path, "the file is empty; copy or export it again");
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

std::string read_text(const fs::path& path) {
  const MappedFile file(path);
  std::string_view bytes = file.bytes();
  if (bytes.size() > kMaxTextBytes) {
    fail_in(path, "is larger than the {} MB that a text file may be; check that it is the right file",
            kMaxTextBytes >> 20);
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  std::string text;
  text.reserve(bytes.size());
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (bytes[i] == '\n' && i > 0 && bytes[i - 1] == '\r') continue;
    text += bytes[i] == '\r' ? '\n' : bytes[i];
  }
  try {
    nlohmann::json(text).dump();  // Validates UTF-8.
  } catch (const nlohmann::json::type_error&) {
    fail_in(path, "is not UTF-8 text; save it again with the UTF-8 encoding");
  }
  return text;
}

MappedFile::MappedFile(const fs::path& path) {
  require_file(path);
  size_ = fs::file_size(path);
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  address_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
  const std::string cause = last_error();
  close(descriptor);
  if (address_ == MAP_FAILED) throw SystemError(fmt::format("{}: cannot read it ({})", path.string(), cause));
}

MappedFile::~MappedFile() { munmap(address_, size_); }

StagedFile::StagedFile(fs::path destination) : destination_(std::move(destination)) {
  if (fs::is_directory(destination_)) fail_in(destination_, "is a folder; name a file to write");
  std::error_code ignored;  // open() reports the cause.
  fs::create_directories(destination_.parent_path(), ignored);
  std::random_device random;
  staging_ = destination_.parent_path() / fmt::format(".sav-{:08x}{:08x}.partial", random(), random());
  descriptor_ = open(staging_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) {
    if (errno == ENOSPC || errno == EDQUOT) fail_to_write(destination_);
    fail_in(destination_, "cannot write there ({}); choose another folder", last_error());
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

void StagedFile::commit() {
  if (fsync(descriptor_) != 0 || rename(staging_.c_str(), destination_.c_str()) != 0) fail_to_write(destination_);
  staging_.clear();
}

void write_file(const fs::path& path, std::string_view bytes) {
  StagedFile file(path);
  file.append(bytes);
  file.commit();
}

}  // namespace sav
