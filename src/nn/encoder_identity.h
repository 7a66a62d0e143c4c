#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace sav {

/// What decides whether features suit a model. Precision and device are no part of it, so that a model trained on a
/// GPU works on a laptop.
struct EncoderIdentity {
  std::string name;      ///< Hub name or folder. For people: the same weights may go by several names.
  std::string revision;  ///< Hub commit; empty for a folder.
  std::string weights;   ///< Hash of the weight files.
  std::string preprocessing;
  std::string pooling;

  /// The part that must be equal.
  [[nodiscard]] nlohmann::json essence() const { return {weights, preprocessing, pooling}; }
  /// As the user would ask for it.
  [[nodiscard]] std::string reference() const { return revision.empty() ? name : name + "@" + revision; }
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EncoderIdentity, name, revision, weights, preprocessing, pooling)

}  // namespace sav
