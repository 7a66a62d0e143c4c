#include "samples/corpus_writer.h"

#include <cerrno>
#include <system_error>

#include "core/append_file.h"
#include "core/fail.h"
#include "core/files.h"

namespace sav {
namespace {

using nlohmann::json;

void require_same_settings(const fs::path& root, const std::string& group, const json& stored, const json& offered) {
  for (const auto& [name, value] : offered.items()) {
    // The same weights may go by several names.
    if (name == "encoder" || !stored.contains(name) || stored[name] == value) continue;
    const std::string wanted = stored[name].is_string() ? stored[name].get<std::string>() : stored[name].dump();
    fail_in(root, "was made with another {0}.{1} than {2}; pass `settings` {0}.{1}={3}, or write to another folder",
            group, name, value.dump(), wanted);
  }
}

}  // namespace

CorpusWriter::CorpusWriter(const Cache& cache, CorpusManifest manifest)
    : root_(cache.root()), manifest_(std::move(manifest)) {
  if (fs::exists(CorpusManifest::path_in(root_))) require_same(CorpusManifest::read(root_));
}

std::optional<VideoRecord> CorpusWriter::find(const std::string& key) const {
  const std::optional<TensorMap> stored = load_tensors(record_folder(root_), key);
  if (!stored) return std::nullopt;
  VideoRecord record = VideoRecord::from_tensors(*stored);
  const CacheFolder frames(root_ / record.frames_entry.parent_path());
  if (!frames.load(key) || !thumbnail_folder(root_).load(key)) return std::nullopt;
  return record;
}

void CorpusWriter::add(const std::string& key, const VideoRecord& record, const std::vector<std::string>& thumbnails) {
  settle_manifest(!record.narration.spans.empty());
  thumbnail_folder(root_).save(key, to_arrays(pack_thumbnails(thumbnails)));
  record_folder(root_).save(key, to_arrays(record.to_tensors()));
}

void CorpusWriter::update(const std::string& key, VideoRecord found, const fs::path& source,
                          const NarrationRecord& narration) {
  settle_manifest(!narration.spans.empty());
  if (found.source == source && found.narration == narration) return;
  found.source = source;
  found.narration = narration;
  record_folder(root_).save(key, to_arrays(found.to_tensors()));
}

void CorpusWriter::require_same(const CorpusManifest& stored) const {
  for (const auto& [input, offered] : manifest_.info.encoders) {
    const auto wanted = stored.info.encoders.find(input);
    if (wanted == stored.info.encoders.end()) continue;
    require_same_settings(root_, input, stored.info.settings.at(input), manifest_.info.settings.at(input));
    if (!wanted->second.suits(offered)) {
      fail_in(root_, "was made with another encoder than {}; pass `settings` {}.encoder={}, or write to another folder",
              offered.reference(), input, wanted->second.reference());
    }
  }
  require_same_settings(root_, "shots", stored.shot_settings, manifest_.shot_settings);
  if (stored.classifier != manifest_.classifier) {
    fail_in(root_,
            "was labelled by another view classifier; pass that one as `classifier`, or write to another folder");
  }
}

void CorpusWriter::settle_manifest(bool with_text) {
  const std::scoped_lock threads(mutex_);
  const fs::path lock_file = root_ / "corpus.lock";
  const AppendFile processes(lock_file);
  if (!processes.is_open() || !processes.lock()) {
    const std::string cause = std::generic_category().message(errno);
    throw SystemError(fmt::format("{}: cannot lock it ({}); choose another folder", lock_file.string(), cause));
  }
  CorpusManifest settled = manifest_;
  settled.info.encoders.erase("text");
  if (fs::exists(CorpusManifest::path_in(root_))) {
    settled = CorpusManifest::read(root_);
    require_same(settled);
    with_text = with_text && !settled.info.encoders.contains("text");
    const bool transcribes_otherwise =
        !manifest_.transcription.empty() && manifest_.transcription != settled.transcription;
    if (!with_text && !transcribes_otherwise) return;
    if (transcribes_otherwise) settled.transcription = manifest_.transcription;
  }
  if (with_text) {
    settled.info.encoders["text"] = manifest_.info.encoders.at("text");
    settled.info.settings["text"] = manifest_.info.settings.at("text");
  }
  settled.write(root_);
}

}  // namespace sav
