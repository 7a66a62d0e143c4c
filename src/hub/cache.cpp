#include "hub/cache.h"

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <system_error>
#include <thread>

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "core/interrupt.h"
#include "core/text.h"
#include "hub/checksum.h"
#include "sav/error.h"

namespace sav {
namespace {

[[noreturn]] void fail_to_store(const fs::path& path, std::error_code cause = {errno, std::generic_category()}) {
  throw SystemError(
      fmt::format("{}: cannot write to the model cache ({}); free some space, or set HF_HOME to another folder",
                  path.string(), cause.message()));
}

void create_parents(const fs::path& path) {
  std::error_code cause;
  fs::create_directories(path.parent_path(), cause);
  if (cause) fail_to_store(path.parent_path(), cause);
}

fs::path with_parents(fs::path path) {
  create_parents(path);
  return path;
}

}  // namespace

BlobLock::BlobLock(const fs::path& path) : file_(with_parents(path)) {
  if (!file_.is_open()) fail_to_store(path);
  // Polling lets Ctrl-C through. On a file system without locks the checksum is the only guard.
  for (int turn = 0; !file_.try_lock() && errno == EWOULDBLOCK; ++turn) {
    if (turn == 20) spdlog::info("Waiting for another program that is downloading the same model");
    throw_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

PartialBlob::PartialBlob(const fs::path& blob)
    : blob_(blob), path_(blob.string() + ".incomplete"), file_(with_parents(path_)) {
  if (!file_.is_open()) fail_to_store(path_);
}

void PartialBlob::append(std::string_view bytes) {
  if (!file_.append(bytes)) fail_to_store(path_);
}

void PartialBlob::clear() {
  if (!file_.clear()) fail_to_store(path_);
}

void PartialBlob::commit() {
  if (!file_.flush() || std::rename(path_.c_str(), blob_.c_str()) != 0) fail_to_store(blob_);
}

ModelCache::ModelCache(const fs::path& root, std::string_view model)
    : folder_(root / fmt::format("models--{}", fmt::join(split(model, '/'), "--"))),
      locks_(root / ".locks" / folder_.filename()) {}

std::optional<std::string> ModelCache::commit_of(const std::string& revision) const {
  std::string commit = revision;
  if (!is_sha1(commit)) std::ifstream(folder_ / "refs" / revision) >> commit;
  return is_sha1(commit) ? std::optional(commit) : std::nullopt;
}

void ModelCache::remember_commit(const std::string& revision, const std::string& commit) {
  create_parents(snapshot(commit) / "");  // huggingface_hub takes a reference without a snapshot for damage.
  write_file(folder_ / "refs" / revision, commit);
}

bool ModelCache::is_known_missing(const std::string& commit, const std::string& file) const {
  std::error_code unreadable;
  return fs::is_regular_file(folder_ / ".no_exist" / commit / file, unreadable);
}

void ModelCache::remember_missing(const std::string& commit, const std::string& file) {
  // The marker only saves a request, so a read-only cache does without.
  const fs::path marker = folder_ / ".no_exist" / commit / file;
  std::error_code read_only;
  fs::create_directories(marker.parent_path(), read_only);
  std::ofstream(marker).close();
}

fs::path ModelCache::link(const std::string& commit, const std::string& file, const std::string& checksum) {
  fs::path path = snapshot(commit) / file;
  create_parents(path);
  std::error_code cause;
  if (fs::exists(path, cause)) return path;
  fs::remove(path, cause);  // A link whose blob was deleted.
  fs::create_symlink(blob(checksum).lexically_relative(path.parent_path()), path, cause);
  if (cause) fs::rename(blob(checksum), path, cause);  // Drives formatted as exFAT have no links.
  if (cause) fail_to_store(path, cause);
  return path;
}

}  // namespace sav
