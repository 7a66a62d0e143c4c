#pragma once

#include <map>
#include <optional>

#include "corpus/corpus_writer.h"
#include "ingest/edited_videos.h"
#include "media/probe.h"
#include "pipeline/frame_analyzer.h"
#include "pipeline/shot_labeller.h"
#include "pipeline/text_analyzer.h"
#include "sav/error.h"

namespace sav {

/// What became of one video.
struct VideoOutcome {
  std::string key;      ///< In the corpus.
  std::string failure;  ///< Why it is not there; empty if it is.
  bool decoded = false;
};

/// Throws an Error for what is no video.
ProbedFile probe_edited_video(const std::filesystem::path& path);

/// Gives the narration of the video with this index.
using NarrationReader = std::function<Narration(size_t)>;

/// Brings videos into the corpus in a workbench's store, doing for each only what is missing.
class CorpusBuilder {
 public:
  /// Fetches the encoders, the text's only if some video has narration. `bench` and `videos` must outlive this.
  CorpusBuilder(const Workbench& bench, const StoredModel& classifier, const std::vector<EditedVideo>& videos,
                NarrationReader read);

  /// An outcome for each video.
  std::vector<VideoOutcome> build() &&;

 private:
  [[nodiscard]] CorpusManifest manifest(const StoredModel& classifier) const;
  std::optional<FrameJob> prepare(size_t index);
  std::optional<MediaInfo> identify(size_t index);
  SpeechRecord listen(size_t index, const SpeechRecord& earlier);
  FrameJob decoding_job(size_t index, MediaInfo media, SpeechRecord speech);
  void leave_out(size_t index, const Error& error);

  const Workbench& bench_;
  const std::vector<EditedVideo>& videos_;
  NarrationReader read_;
  ShotLabeller labeller_;
  FrameAnalyzer frames_;
  Shelf frame_shelf_;
  std::optional<TextAnalyzer> text_;
  CorpusWriter writer_;
  std::vector<VideoOutcome> outcomes_;
  std::map<std::string, size_t> first_with_key_;
};

}  // namespace sav
