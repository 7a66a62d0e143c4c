#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/cache.h"
#include "encoders/generated.h"
#include "features/encoder_identity.h"
#include "hub/hub.h"

namespace sav {

/// A pretrained encoder's files. Only its config.json is fetched at first, and nothing is loaded.
class Pretrained {
 public:
  /// "generated:frames" and "generated:text" name tiny networks with random weights, which have no files.
  explicit Pretrained(const std::string& name_or_folder);

  [[nodiscard]] const ModelConfig& config() const { return config_; }
  [[nodiscard]] Weights weights();
  [[nodiscard]] std::unique_ptr<Tokenizer> tokenizer();
  /// `cache` remembers the hashes of the weight files.
  [[nodiscard]] EncoderIdentity identity(const Cache& cache, std::string feature_id);

 private:
  std::string name_;
  std::optional<GeneratedModel> generated_;  ///< One of these two is set.
  std::optional<ModelFiles> files_;
  ModelConfig config_;
};

}  // namespace sav
