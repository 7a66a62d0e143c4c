#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hub/settings.h"

namespace sav {

class HubClient;
class ModelCache;

/// The files of one pretrained model, from a folder or from one commit on the Hugging Face hub. The network is not
/// asked for anything that is in the cache. Processes may share a cache; threads may not share an object.
class ModelFiles {
 public:
  /// Takes "owner/name", "owner/name@revision" or a folder.
  explicit ModelFiles(const std::string& name_or_folder);
  ModelFiles(const std::string& name_or_folder, HubSettings settings);
  ModelFiles(ModelFiles&&) noexcept;
  ModelFiles& operator=(ModelFiles&&) noexcept;
  ~ModelFiles();

  /// "owner/name", or the folder as it was given.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// The commit; empty for a folder.
  [[nodiscard]] const std::string& revision() const { return commit_; }

  /// The local path of `file`, downloaded first if need be.
  std::filesystem::path get(const std::string& file);
  /// Like get(), for a file that a model may lack. In offline mode, a model lacks whatever is not cached.
  std::optional<std::filesystem::path> find(const std::string& file);
  /// model.safetensors, or the shards that model.safetensors.index.json names, sorted; or else pytorch_model.bin.
  std::vector<std::filesystem::path> weights();

 private:
  void open_on_hub(const std::string& name_and_revision, HubSettings settings);
  [[nodiscard]] std::optional<std::filesystem::path> find_on_disk(const std::string& file) const;
  [[noreturn]] void fail_as_missing(const std::string& file, std::string_view remedy) const;
  [[noreturn]] void fail_offline(std::string_view wanted) const;

  std::string name_;
  std::string commit_;
  std::unique_ptr<ModelCache> cache_;  ///< Null for a folder.
  std::unique_ptr<HubClient> client_;  ///< Null for a folder, and in offline mode.
};

}  // namespace sav
