#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "director/style.h"
#include "features/encoder_identity.h"
#include "nn/weights.h"

namespace sav {

/// A trained model. All of it is in one file, FOLDER/model.safetensors, so it is replaced whole or not at all.
struct StoredModel {
  static constexpr const char* kFileName = "model.safetensors";
  static constexpr const char* kNextViewHead = "next";  ///< The scope of the head on NextViewCues.

  std::string source;                               ///< Names it in messages; not stored.
  std::string kind;                                 ///< classifier, starter, detector, selector or highlight model.
  std::map<std::string, EncoderIdentity> encoders;  ///< By input: "frames", "text" or "segments".
  nlohmann::json settings;                          ///< The config values that make features which suit it.
  TensorMap tensors;
  nlohmann::json measurements = nlohmann::json::object();  ///< How it did when trained, and the style that it learned.
  std::set<std::string> trained_on;    ///< The keys of its training videos and takes, which evaluation leaves out.
  std::set<std::string> validated_on;  ///< Likewise, of those that chose its best step.

  [[nodiscard]] Weights weights() const { return {source, tensors}; }
  /// Whether it is the paper's model: a detector or a selector.
  [[nodiscard]] bool is_switch_model() const { return kind == "detector" || kind == "selector"; }
  /// The habits of the edits that a switch model learned from.
  [[nodiscard]] Style style() const;
  void set_style(const Style& style);
  [[nodiscard]] bool has_next_view_head() const { return (weights() / kNextViewHead).has("weight"); }
  [[nodiscard]] StoredModel without_next_view_head() const;
  /// How much a switch model's network counts, from 0 to 1. It is 0 until training has measured it.
  [[nodiscard]] double network_weight() const;
  void set_network_weight(double weight) { measurements["network_weight"] = weight; }
  /// Refuses features of another kind than it was trained on.
  void require_encoder(const std::string& input, const EncoderIdentity& offered) const;

  static StoredModel read(const std::filesystem::path& folder);
  static StoredModel from_contents(const ArrayFile& contents, const std::string& source);
  void write(const std::filesystem::path& folder) const;
  /// Replaces the model in `folder` only if it differs, so that what was made from it stays current.
  void update(const std::filesystem::path& folder) const;
};

}  // namespace sav
