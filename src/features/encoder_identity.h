#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace sav {

/// What decides whether features suit a model. Precision and device are no part of it, so that a model trained on a
/// GPU works on a laptop.
struct EncoderIdentity {
  std::string name;      ///< Hub name or folder. It is for people, since the same weights may go by several names.
  std::string revision;  ///< Hub commit; empty for a folder.
  std::string weights;   ///< Hash of the weight files.
  /// How the input is prepared and the output pooled, with a version: "frames-v1:patches=144". The code that makes
  /// the features raises the version whenever the same input would give other values.
  std::string feature_id;

  [[nodiscard]] bool suits(const EncoderIdentity& other) const {
    return weights == other.weights && feature_id == other.feature_id;
  }
  /// The same for identities that suit each other, in every release.
  [[nodiscard]] nlohmann::json cache_key() const;
  /// The feature id in words, for messages.
  [[nodiscard]] std::string description() const;
  /// As the user would ask for it.
  [[nodiscard]] std::string reference() const { return revision.empty() ? name : name + "@" + revision; }
};

void to_json(nlohmann::json& stored, const EncoderIdentity& identity);
void from_json(const nlohmann::json& stored, EncoderIdentity& identity);

}  // namespace sav
