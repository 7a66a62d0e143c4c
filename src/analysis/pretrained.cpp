#include "analysis/pretrained.h"

#include "core/hash.h"
#include "core/json_file.h"

namespace sav {
namespace {

/// The name stands for the weights, so other weights need another name.
std::optional<GeneratedModel> generate(const std::string& name) {
  if (name == "generated:frames") return generate_dinov2(/*width=*/48, /*heads=*/3, /*layers=*/1);
  if (name == "generated:text") return generate_llama(/*width=*/48, /*heads=*/6, /*layers=*/1, /*hidden=*/64);
  return std::nullopt;
}

}  // namespace

Pretrained::Pretrained(const std::string& name_or_folder)
    : name_(name_or_folder),
      generated_(generate(name_)),
      files_(generated_ ? std::nullopt : std::optional(ModelFiles(name_))),
      config_(generated_ ? generated_->config : ModelConfig(files_->name(), read_json(files_->get("config.json")))) {}

Weights Pretrained::weights() {
  return generated_ ? generated_->weights : Weights::read(files_->name(), files_->weights());
}

std::unique_ptr<Tokenizer> Pretrained::tokenizer() {
  if (generated_) return byte_tokenizer();
  return load_tokenizer(files_->name(), [&](const std::string& file) { return files_->find(file); });
}

EncoderIdentity Pretrained::identity(const Cache& cache, std::string feature_id) {
  if (generated_) return {name_, "", hash_bytes(name_), std::move(feature_id)};
  std::string shard_hashes;
  for (const std::filesystem::path& shard : files_->weights()) shard_hashes += cache.key_of(shard);
  return {files_->name(), files_->revision(), hash_bytes(shard_hashes), std::move(feature_id)};
}

}  // namespace sav
