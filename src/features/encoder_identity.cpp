#include "features/encoder_identity.h"

#include <array>
#include <optional>

#include <fmt/format.h>

namespace sav {
namespace {

/// The first release stored two phrases in place of an id, and its cache folders and checkpoints are named by their
/// hash. This table is therefore fixed, and later ids have no row in it.
struct Version1Id {
  std::string_view id, preprocessing, pooling;  ///< {} stands for one number.
};
constexpr std::array<Version1Id, 7> kVersion1Ids{{
    {"frames-v1:patches={}", "whole picture in {} patches", "[CLS] and patch mean; subject weighted by squared change"},
    {"text-v1:plain,mean,tokens={}", "the first {} tokens of the plain words", "token mean"},
    {"text-v1:plain,each,tokens={}", "the first {} tokens of the plain words", "every token"},
    {"text-v1:written,mean,tokens={}", "the first {} tokens", "token mean"},
    {"text-v1:written,each,tokens={}", "the first {} tokens", "every token"},
    {"c3d-v1", "16 middle squares of 112 pixels in 2 s, RGB from 0 to 255", "fc6"},
    {"clip-v1", "middle square", "projection"},
}};

struct Description {
  std::string preprocessing, pooling;
};

/// If `text` matches the pattern `from`, the pattern `to` with the same number.
std::optional<std::string> translate(const std::string& text, std::string_view from, std::string_view to) {
  const size_t begin = std::min(from.find("{}"), text.size());
  const std::string number = text.substr(begin, text.find(' ', begin) - begin);
  if (fmt::format(fmt::runtime(from), number) != text) return std::nullopt;
  return fmt::format(fmt::runtime(to), number);
}

std::optional<Description> describe(const std::string& id) {
  for (const Version1Id& row : kVersion1Ids) {
    if (const auto phrase = translate(id, row.id, row.preprocessing))
      return Description{*phrase, std::string(row.pooling)};
  }
  return std::nullopt;
}

std::string id_of(const Description& phrases) {
  for (const Version1Id& row : kVersion1Ids) {
    const std::optional<std::string> id = translate(phrases.preprocessing, row.preprocessing, row.id);
    if (id && row.pooling == phrases.pooling) return *id;
  }
  return phrases.preprocessing + "; " + phrases.pooling;  // It suits no features.
}

}  // namespace

nlohmann::json EncoderIdentity::cache_key() const {
  const std::optional<Description> phrases = describe(feature_id);
  return phrases ? nlohmann::json::array({weights, phrases->preprocessing, phrases->pooling})
                 : nlohmann::json::array({weights, feature_id});
}

std::string EncoderIdentity::description() const {
  const std::optional<Description> phrases = describe(feature_id);
  return phrases ? phrases->preprocessing + "; " + phrases->pooling : feature_id;
}

void to_json(nlohmann::json& stored, const EncoderIdentity& identity) {
  stored = {{"name", identity.name},
            {"revision", identity.revision},
            {"weights", identity.weights},
            {"feature_id", identity.feature_id}};
  if (const std::optional<Description> phrases = describe(identity.feature_id)) {
    stored.update({{"preprocessing", phrases->preprocessing}, {"pooling", phrases->pooling}});
  }
}

void from_json(const nlohmann::json& stored, EncoderIdentity& identity) {
  identity = {stored.at("name"), stored.at("revision"), stored.at("weights"), stored.value("feature_id", "")};
  if (identity.feature_id.empty()) identity.feature_id = id_of({stored.at("preprocessing"), stored.at("pooling")});
}

}  // namespace sav
