#include "core/cache.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <fstream>

#include <spdlog/spdlog.h>
#include <sys/stat.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/json_file.h"
#include "core/platform.h"
#include "core/stored_format.h"

namespace sav {
namespace {

constexpr StoredFormat kFormat{"sav-features", 1};

/// The coarsest file clock, FAT's, ticks every 2 s. A file newer than that could change again without its times moving.
constexpr std::chrono::seconds kFileClockTick{2};

void describe_once(const fs::path& path, const nlohmann::json& description) {
  if (fs::exists(path)) return;
  write_file(path, description.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

}  // namespace

ArrayFile read_entry(const fs::path& path) {
  ArrayFile entry = read_array_file(path);
  if (!entry.is_intact()) fail_in(path, "is damaged; make it again");
  return entry;
}

std::optional<ArrayFile> CacheFolder::load(const std::string& key) const {
  const fs::path path = path_of(key);
  if (!fs::exists(path)) return std::nullopt;
  try {
    return read_entry(path);
  } catch (const Error& error) {
    spdlog::debug(error.what());
  }
  spdlog::warn("{} is damaged, and will be made again", path.string());
  return std::nullopt;
}

void CacheFolder::save(const std::string& key, ArrayFile entry) const {
  entry.add_checksum();
  write_array_file(path_of(key), entry);
}

ArrayFile CacheFolder::load_or_make(const std::string& key, const std::function<ArrayFile()>& make) const {
  if (std::optional<ArrayFile> entry = load(key)) return *std::move(entry);
  save(key, make());
  return read_array_file(path_of(key));
}

std::vector<std::string> CacheFolder::keys() const {
  std::vector<std::string> found;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, absent)) {
    const std::string key = entry.path().stem();
    if (entry.path() == path_of(key) && !key.starts_with('.')) found.push_back(key);
  }
  std::ranges::sort(found);
  return found;
}

Cache::Cache(fs::path root) : root_(std::move(root)) {
  const fs::path marker = root_ / "store.json";
  describe_once(marker, kFormat.stamp());
  const auto stamp = nlohmann::json::parse(std::ifstream(marker), nullptr, /*allow_exceptions=*/false);
  if (text_of(stamp, "format") == kFormat.name && member_of(stamp, "version").is_number_unsigned()) {
    kFormat.check(stamp, marker);
    return;
  }
  spdlog::warn("{} is damaged, and will be made again", marker.string());
  write_file(marker, kFormat.stamp().dump(2) + "\n");
}

CacheFolder Cache::folder(const std::string& kind, const nlohmann::json& recipe,
                          const nlohmann::json& description) const {
  const fs::path path = root_ / (kind + "-" + hash_bytes(recipe.dump()).substr(0, 16));
  describe_once(path / "recipe.json", description);
  return CacheFolder(path);
}

std::string Cache::key_of(const fs::path& file) const {
  require_file(file);
  struct stat status{};
  stat(file.c_str(), &status);
  const auto [modified, changed] = times_of(status);
  // Unlike the modification time, the change time cannot be set back.
  const fs::path memo = root_ / "hashes" /
                        hash_bytes(fmt::format("{} {} {} {} {}.{}", fs::canonical(file).string(), status.st_ino,
                                               status.st_size, modified.tv_sec, changed.tv_sec, changed.tv_nsec));
  std::string hash, check;
  std::ifstream(memo) >> hash >> check;
  if (check == hash_bytes(hash)) return hash;

  using Clock = std::chrono::system_clock;
  const bool settled = Clock::now() - Clock::from_time_t(changed.tv_sec + 1) > kFileClockTick;
  hash = hash_file(file);
  if (settled) write_file(memo, hash + " " + hash_bytes(hash));
  return hash;
}

fs::path cache_root(const fs::path& chosen) {
  if (!chosen.empty()) return chosen;
  for (const auto& [variable, below] : {std::pair("XDG_CACHE_HOME", ""), std::pair("HOME", ".cache")}) {
    const char* const base = std::getenv(variable);
    if (base != nullptr && *base != '\0') return fs::path(base) / below / "switch-a-view";
  }
  fail("there is no home folder to keep features in; pass `cache` FOLDER");
}

}  // namespace sav
