#pragma once

#include <map>
#include <optional>

#include "analysis/frame_analyzer.h"
#include "analysis/shot_labeller.h"
#include "analysis/text_analyzer.h"
#include "analysis/transcription/transcriber.h"
#include "ingest/edited_videos.h"
#include "media/probe/probe.h"
#include "samples/corpus_writer.h"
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

/// Where the videos' narration comes from.
struct NarrationSource {
  std::function<Narration(size_t)> read_file;  ///< Of the video with this index, which has one.
  Transcriber transcriber;                     ///< For the others, if it is wanted.
};

/// Brings videos into the corpus in the context's cache, doing for each only what is missing.
class CorpusBuilder {
 public:
  /// Fetches the encoders, those for words only if some video has narration or speech. `videos` must outlive this.
  /// `settings` has the groups "frames", "text" and "shots", as the corpus stores them.
  CorpusBuilder(AnalysisContext context, const StoredModel& classifier, ShotLabeller labeller,
                const nlohmann::json& settings, const std::vector<EditedVideo>& videos, NarrationSource narration);

  /// An outcome for each video.
  std::vector<VideoOutcome> build() &&;

 private:
  [[nodiscard]] CorpusManifest manifest(const StoredModel& classifier, const nlohmann::json& settings) const;
  std::optional<FrameJob> prepare(size_t index);
  std::optional<MediaInfo> identify(size_t index);
  NarrationRecord analyze_narration(size_t index, const MediaInfo& media, const NarrationRecord& earlier);
  FrameJob decoding_job(size_t index, MediaInfo media, NarrationRecord sentences);
  void leave_out(size_t index, const Error& error);

  AnalysisContext context_;
  const std::vector<EditedVideo>& videos_;
  NarrationSource narration_;
  ShotLabeller labeller_;
  FrameAnalyzer frames_;
  CacheFolder frame_folder_;
  std::optional<TextAnalyzer> text_;
  CorpusWriter writer_;
  std::vector<VideoOutcome> outcomes_;
  std::map<std::string, size_t> first_with_key_;
};

}  // namespace sav
