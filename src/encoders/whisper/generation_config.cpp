#include "encoders/whisper/generation_config.h"

#include <algorithm>

#include "core/fail.h"
#include "core/json_file.h"

namespace sav {
namespace {

using nlohmann::json;

bool is_below(const json& value, int64_t limit) { return value.is_number_integer() && value >= 0 && value < limit; }

/// A fine-tuned or distilled model may name none, or those of its larger parent. The later half of the layers serves.
std::vector<AttentionHead> read_alignment_heads(const json& pairs, const ModelConfig& model) {
  const int64_t layers = model.size("decoder_layers"), heads = model.size("decoder_attention_heads");
  const auto exists = [&](const json& pair) {
    return pair.is_array() && pair.size() == 2 && is_below(pair[0], layers) && is_below(pair[1], heads);
  };
  std::vector<AttentionHead> chosen;
  if (!pairs.empty() && std::ranges::all_of(pairs, exists)) {
    for (const json& pair : pairs) chosen.push_back({pair[0], pair[1]});
    return chosen;
  }
  constexpr int64_t kMostHeads = 32;  // Each takes up to 3 MB, several times over.
  const int64_t first = layers / 2 * heads, stride = (layers * heads - first - 1) / kMostHeads + 1;
  for (int64_t index = first; index < layers * heads; index += stride) {
    chosen.push_back({index / heads, index % heads});
  }
  return chosen;
}

}  // namespace

GenerationConfig GenerationConfig::read(const std::string& source, const json& values, const ModelConfig& model) {
  GenerationConfig config{.vocabulary = model.size("vocab_size")};
  const auto checked = [&](bool sound, std::string_view key) {
    if (sound) return;
    fail("{}: generation_config.json gives no valid {}; copy that file from the Whisper model that this one came from",
         source, key);
  };
  const auto number = [&](const json& value, std::string_view key, int64_t limit) {
    checked(is_below(value, limit), key);
    return value.get<int64_t>();
  };
  const auto token = [&](std::string_view key, int64_t limit) { return number(member_of(values, key), key, limit); };
  const int64_t no_timestamps = token("no_timestamps_token_id", config.vocabulary - 1);
  config.first_timestamp = no_timestamps + 1;
  config.no_speech = no_timestamps - 1;
  config.start = token("decoder_start_token_id", config.no_speech);
  config.end = token("eos_token_id", config.start);
  for (const json& id : member_of(values, "suppress_tokens")) {
    config.suppressed.push_back(number(id, "suppress_tokens", config.vocabulary));
  }
  if (member_of(values, "is_multilingual") != json(false)) {
    config.transcribe = number(member_of(member_of(values, "task_to_id"), "transcribe"), "task_to_id", no_timestamps);
    const json& languages = member_of(values, "lang_to_id");
    checked(languages.is_object() && !languages.empty(), "lang_to_id");
    for (const auto& [name, id] : languages.items()) {
      checked(name.starts_with("<|") && name.ends_with("|>"), "lang_to_id");
      config.languages[name.substr(2, name.size() - 4)] = number(id, "lang_to_id", no_timestamps);
    }
  }
  const auto at_most = [&](std::string_view key, int64_t most) {
    return is_below(member_of(values, key), most) ? member_of(values, key).get<int64_t>() : most;
  };
  config.latest_first_timestamp =
      at_most("max_initial_timestamp_index", config.vocabulary - config.first_timestamp - 1);
  config.max_length = model.size("max_target_positions");
  config.alignment_heads = read_alignment_heads(member_of(values, "alignment_heads"), model);
  return config;
}

}  // namespace sav
