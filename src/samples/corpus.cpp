#include "samples/corpus.h"

#include <cerrno>

#include "core/fail.h"
#include "core/files.h"
#include "core/platform.h"
#include "samples/corpus_layout.h"
#include "samples/video_record.h"

namespace sav {
namespace {

/// What `read` makes of a file, or an Error that says how to mend the corpus.
template <class Read>
auto read_part(const fs::path& file, const std::string& video, const Read& read) {
  try {
    return read(file);
  } catch (const Error& error) {
    if (is_forbidden(file)) throw;
    spdlog::debug(error.what());
  } catch (const std::out_of_range&) {
    spdlog::debug("{} lacks a tensor", file.string());
  }
  fail_in(file, "is missing or damaged; run sav-pseudolabel on {} again, which mends it", video);
}

}  // namespace

// The keys come first: a writer brings the manifest up to date before it adds a video.
Corpus::Corpus(const fs::path& root) : root_(root), keys_(record_folder(root).keys()) {
  std::error_code absent;
  if (!fs::exists(CorpusManifest::path_in(root), absent)) {
    fail_in(root, "is not a corpus; name a folder that sav-pseudolabel wrote");
  }
  info_ = CorpusManifest::read(root).info;
  if (keys_.empty()) fail_in(root, "holds no video; add some with sav-pseudolabel");
}

/// A sample touches a few pages of its video, so the whole file is checked only the first time.
TensorMap Corpus::read_features(const fs::path& file) const {
  const size_t name = fs::hash_value(file);
  std::unique_lock lock(checked_->mutex);
  const bool is_checked = checked_->files.contains(name);
  lock.unlock();
  if (is_checked) return read_safetensors(file);
  TensorMap tensors = to_tensors(read_entry(file));
  lock.lock();
  checked_->files.insert(name);
  return tensors;
}

CorpusVideo Corpus::load(const std::string& key) const {
  VideoRecord record = read_part(record_folder(root_).path_of(key), "the corpus's videos",
                                 [](const fs::path& file) { return VideoRecord::read(file); });
  CorpusVideo video{record.source, record.duration(), std::move(record.shots), std::move(record.clips)};
  video.frames = read_part(root_ / record.frames_entry, record.source,
                           [&](const fs::path& file) { return FrameFeatures::from_tensors(read_features(file)); });
  if (!record.narration.spans.empty()) {
    video.narration = {std::move(record.narration.spans), std::move(record.narration.first_rows),
                       read_part(root_ / record.narration.entry, record.source,
                                 [&](const fs::path& file) { return read_features(file).at("states"); }),
                       std::move(record.narration.texts)};
  }
  return video;
}

}  // namespace sav
