#pragma once

#include <vector>

#include "analysis/frame_pass.h"
#include "analysis/pretrained.h"
#include "models/starter_parts.h"

namespace sav {

/// Gives the frame features of video files: from the cache, or else by decoding and encoding them into it.
class FrameAnalyzer {
 public:
  /// Fetches the encoder, but loads it only when some file is not in the cache. `model` may bring people heads of its
  /// own.
  explicit FrameAnalyzer(AnalysisContext context, const StoredModel& model = shipped_starter());

  [[nodiscard]] const EncoderIdentity& identity() const { return identity_; }
  /// The rate at which frames are sampled.
  [[nodiscard]] FrameRate rate() const { return context_.frames.rate(); }

  std::vector<FrameFeatures> analyze(const std::vector<MediaInfo>& files);
  /// Whether the last analyze() found everything in the cache.
  [[nodiscard]] bool reused_all() const { return reused_all_; }

  /// For callers that need more of a decode than the features: runs `jobs`, and leaves storing to them.
  void run(std::vector<FrameJob> jobs);
  /// Where the features belong.
  [[nodiscard]] CacheFolder folder() const;
  [[nodiscard]] std::string key_of(const MediaInfo& media) const;

 private:
  AnalysisContext context_;
  Pretrained model_;
  EncoderLoader<FrameEncoder> load_;
  EncoderIdentity identity_;
  std::optional<PeopleHeads> heads_;
  bool reused_all_ = false;
};

}  // namespace sav
