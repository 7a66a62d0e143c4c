#pragma once

#include <string>

#include "corpus/feature_store.h"
#include "encoders/model_config.h"
#include "encoders/tokenizers/tokenizer.h"
#include "hub/hub.h"
#include "nn/weights.h"

namespace sav {

/// A pretrained encoder's files, fetched but not yet loaded.
class Pretrained {
 public:
  /// Refuses a model whose config.json gives another `model_type`, before its weights are fetched.
  Pretrained(const std::string& name_or_folder, const std::string& model_type);

  [[nodiscard]] const ModelConfig& config() const { return config_; }
  [[nodiscard]] Weights weights() { return Weights::read(files_.name(), files_.weights()); }
  [[nodiscard]] std::unique_ptr<Tokenizer> tokenizer() {
    return load_tokenizer(files_.name(), [&](const std::string& file) { return files_.find(file); });
  }
  /// `store` remembers the hashes of the weight files.
  [[nodiscard]] EncoderIdentity identity(const FeatureStore& store, std::string preprocessing, std::string pooling);

 private:
  ModelFiles files_;
  ModelConfig config_;
};

}  // namespace sav
