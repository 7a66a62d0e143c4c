#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "core/array_file.h"

namespace sav {

/// Reads all of a cache entry to check it. One that is missing or damaged is an Error.
ArrayFile read_entry(const std::filesystem::path& path);

/// The entries that one recipe made: a checksummed safetensors file for each key. An entry appears whole and depends
/// on nothing else, so any number of processes may fill one folder.
class CacheFolder {
 public:
  explicit CacheFolder(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Gives nothing if the entry is absent or, with a warning, damaged.
  [[nodiscard]] std::optional<ArrayFile> load(const std::string& key) const;
  void save(const std::string& key, ArrayFile entry) const;
  /// Saves what `make` gives, unless the entry is there. Either way the result is a view of the file.
  [[nodiscard]] ArrayFile load_or_make(const std::string& key, const std::function<ArrayFile()>& make) const;
  /// Sorted.
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] std::filesystem::path path_of(const std::string& key) const { return folder_ / (key + ".safetensors"); }

 private:
  std::filesystem::path folder_;
};

/// What was slow to compute, kept by content: an editor's cache, or the features of a researcher's corpus.
class Cache {
 public:
  /// Opens the cache in `root`, or begins one there.
  explicit Cache(std::filesystem::path root);

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  /// The folder KIND-HASH. `recipe` is everything besides the content that decides an entry, such as a version.
  /// `description` is written beside the entries for people to read.
  [[nodiscard]] CacheFolder folder(const std::string& kind, const nlohmann::json& recipe,
                                   const nlohmann::json& description) const;
  [[nodiscard]] CacheFolder folder(const std::string& kind, const nlohmann::json& recipe) const {
    return folder(kind, recipe, recipe);
  }
  /// The hash of a file's bytes, so a moved or copied file keeps its key. It is remembered until the file is next
  /// written to, so that hours of footage are read for it only once.
  [[nodiscard]] std::string key_of(const std::filesystem::path& file) const;

 private:
  std::filesystem::path root_;
};

/// `chosen`, or the user's own cache folder if that is empty.
std::filesystem::path cache_root(const std::filesystem::path& chosen);

}  // namespace sav
