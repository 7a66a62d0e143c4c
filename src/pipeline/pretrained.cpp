#include "pipeline/pretrained.h"

#include "core/json_file.h"
#include "corpus/content_hash.h"

namespace sav {

Pretrained::Pretrained(const std::string& name_or_folder, const std::string& model_type)
    : files_(name_or_folder), config_(files_.name(), read_json(files_.get("config.json"))) {
  config_.require("model_type", model_type);
}

EncoderIdentity Pretrained::identity(const FeatureStore& store, std::string preprocessing, std::string pooling) {
  std::string shard_hashes;
  for (const std::filesystem::path& shard : files_.weights()) shard_hashes += store.key_of(shard);
  return {files_.name(), files_.revision(), hash_bytes(shard_hashes), std::move(preprocessing), std::move(pooling)};
}

}  // namespace sav
