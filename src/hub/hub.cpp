#include "hub/hub.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/fail.h"
#include "core/files.h"
#include "core/json_file.h"
#include "core/text.h"
#include "hub/cache.h"
#include "hub/client.h"

namespace sav {
namespace {

const std::string kWeightsFile = "model.safetensors";
const std::string kIndexFile = "model.safetensors.index.json";

fs::file_type type_of(const fs::path& path) {
  std::error_code unreadable;
  return fs::status(path, unreadable).type();
}

/// Whether `path` names something below a folder, whichever folder it is joined to.
bool stays_inside(std::string_view path) {
  return std::ranges::none_of(split(path, '/'), [](std::string_view part) {
    return part.empty() || part == "." || part == ".." || part.find('\0') != std::string_view::npos;
  });
}

bool is_hub_name(std::string_view name) {
  constexpr size_t kMaxPartLength = 96;
  const std::vector<std::string_view> parts = split(name, '/');
  return parts.size() == 2 && std::ranges::all_of(parts, [](std::string_view part) {
           return !part.empty() && part.size() <= kMaxPartLength && part.front() != '.' &&
                  part.find("--") == std::string_view::npos &&  // It separates owner and name in the cache.
                  to_lower(part).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") == std::string::npos;
         });
}

std::set<std::string> shards_in(const fs::path& index_file) {
  const nlohmann::json index = read_json(index_file);
  const auto weight_map = index.find("weight_map");
  if (weight_map == index.end() || !weight_map->is_object() || weight_map->empty() ||
      !std::ranges::all_of(*weight_map, [](const nlohmann::json& shard) { return shard.is_string(); })) {
    fail_in(index_file, "has no \"weight_map\" from tensors to files; export or download the model again");
  }
  std::set<std::string> shards;
  for (const nlohmann::json& shard : *weight_map) shards.insert(shard.get<std::string>());
  return shards;
}

}  // namespace

ModelFiles::ModelFiles(const std::string& name_or_folder)
    : ModelFiles(name_or_folder, HubSettings::from_environment()) {}

ModelFiles::ModelFiles(const std::string& name_or_folder, HubSettings settings) : name_(name_or_folder) {
  const fs::file_type type = type_of(name_or_folder);
  if (type == fs::file_type::regular) fail_in(name_, "is a file; name the folder that holds the whole model");
  if (type != fs::file_type::directory) open_on_hub(name_or_folder, std::move(settings));
}

ModelFiles::ModelFiles(ModelFiles&&) noexcept = default;
ModelFiles& ModelFiles::operator=(ModelFiles&&) noexcept = default;
ModelFiles::~ModelFiles() = default;

void ModelFiles::open_on_hub(const std::string& name_and_revision, HubSettings settings) {
  const size_t at = name_and_revision.find('@');
  const bool pinned = at != std::string::npos;
  name_ = name_and_revision.substr(0, at);
  const std::string revision = pinned ? name_and_revision.substr(at + 1) : "main";
  if (!is_hub_name(name_)) {
    fail("{:?}: no such folder; check the path, or name a model on the hub as owner/name", name_and_revision);
  }
  if (!stays_inside(revision)) fail("{:?}: write a branch, a tag or a commit after the @", name_and_revision);

  cache_ = std::make_unique<ModelCache>(settings.cache, name_);
  if (!settings.offline) client_ = std::make_unique<HubClient>(name_, revision, std::move(settings));
  if (std::optional<std::string> cached = cache_->commit_of(revision)) {
    commit_ = std::move(*cached);
    return;
  }
  // "models/dinov2" has the form of a hub name, but beside a folder "models" it is a mistyped path.
  if (!pinned && type_of(fs::path(name_).parent_path()) == fs::file_type::directory) {
    fail("{0}: no such folder; check the path, or write {0}@main for the hub's model of that name", name_);
  }
  if (!client_) fail_offline(fmt::format("the revision \"{}\"", revision));
  commit_ = client_->resolve_revision();
  cache_->remember_commit(revision, commit_);
}

fs::path ModelFiles::get(const std::string& file) {
  if (std::optional<fs::path> path = find(file)) return std::move(*path);
  fail_as_missing(file, "check that it is a whole model of the right kind");
}

std::optional<fs::path> ModelFiles::find(const std::string& file) {
  if (std::optional<fs::path> path = find_on_disk(file)) return path;
  if (!client_ || cache_->is_known_missing(commit_, file)) return std::nullopt;

  const std::optional<RemoteFile> remote = client_->describe(commit_, file);
  if (!remote) {
    cache_->remember_missing(commit_, file);
    return std::nullopt;
  }
  const BlobLock lock = cache_->lock(remote->checksum);
  if (!find_on_disk(file) && !fs::exists(cache_->blob(remote->checksum))) {
    PartialBlob blob(cache_->blob(remote->checksum));
    client_->download(*remote, blob);
  }
  return cache_->link(commit_, file, remote->checksum);
}

std::vector<fs::path> ModelFiles::weights() {
  // An index on disk settles the matter without a request for the single file.
  const bool known_sharded = find_on_disk(kIndexFile) && !find_on_disk(kWeightsFile);
  if (const std::optional<fs::path> single = known_sharded ? std::nullopt : find(kWeightsFile)) return {*single};
  const std::optional<fs::path> index = find(kIndexFile);
  if (!index) {
    if (const std::optional<fs::path> checkpoint = find("pytorch_model.bin")) return {*checkpoint};
    fail_as_missing(kWeightsFile, "choose a model with weights in the safetensors format, or convert them");
  }
  std::vector<fs::path> shards;
  for (const std::string& shard : shards_in(*index)) shards.push_back(get(shard));
  return shards;
}

std::optional<fs::path> ModelFiles::find_on_disk(const std::string& file) const {
  if (!stays_inside(file)) fail("{}: the file name {:?} leads out of the model; use another model", name_, file);
  fs::path path = (cache_ ? cache_->snapshot(commit_) : fs::path(name_)) / file;
  if (type_of(path) != fs::file_type::regular) return std::nullopt;
  return path;
}

void ModelFiles::fail_as_missing(const std::string& file, std::string_view remedy) const {
  if (cache_ && !client_) fail_offline(file);
  fail("{}: has no {}; {}", name_, file, remedy);
}

void ModelFiles::fail_offline(std::string_view wanted) const {
  fail("{}: {} is not in {}, and downloads are off; unset HF_HUB_OFFLINE and TRANSFORMERS_OFFLINE for one run", name_,
       wanted, cache_->folder().string());
}

}  // namespace sav
