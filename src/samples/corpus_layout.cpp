#include "samples/corpus_layout.h"

#include "core/fail.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/json_file.h"
#include "core/stored_format.h"

namespace sav {
namespace {

using nlohmann::json;

constexpr StoredFormat kFormat{"sav-corpus", 1};

std::string checksum_of(json manifest) {
  manifest.erase("checksum");
  return hash_bytes(manifest.dump(-1, ' ', false, json::error_handler_t::replace));
}

}  // namespace

CorpusManifest CorpusManifest::read(const fs::path& root) {
  const fs::path path = path_in(root);
  const json stored = read_json(path);
  kFormat.check(stored, path);
  try {
    const json& settings = stored.at("settings");
    const CorpusManifest manifest{
        {stored.at("encoders"), settings, {settings.at("frames").at("per_second").get<int>(), 1}},
        stored.at("shots").get<json::object_t>(),
        stored.at("classifier"),
        stored.value("transcription", std::map<std::string, std::string>())};
    if (stored.at("checksum").get<std::string>() == checksum_of(stored) && manifest.info.encoders.contains("frames") &&
        manifest.info.rate.num > 0 && settings.at("text").is_object()) {
      return manifest;
    }
  } catch (const json::exception& error) {
    spdlog::debug(error.what());
  }
  fail_in(path, "is damaged; delete it, and run sav-pseudolabel again with the settings that made the corpus");
}

void CorpusManifest::write(const fs::path& root) const {
  json stored = kFormat.stamp();
  stored.update({{"encoders", info.encoders},
                 {"settings", info.settings},
                 {"shots", shot_settings},
                 {"classifier", classifier},
                 {"transcription", transcription}});
  stored["checksum"] = checksum_of(stored);
  write_file(path_in(root), stored.dump(2, ' ', false, json::error_handler_t::replace) + "\n");
}

}  // namespace sav
