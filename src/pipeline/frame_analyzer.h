#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "pipeline/frame_pass.h"
#include "pipeline/pretrained.h"
#include "pipeline/workbench.h"

namespace sav {

/// Gives the frame features of video files: from the store, or else by decoding and encoding them into it.
class FrameAnalyzer {
 public:
  /// Fetches the encoder, but loads it only when some file is not in the store. `bench` must outlive this.
  explicit FrameAnalyzer(const Workbench& bench);

  [[nodiscard]] const EncoderIdentity& identity() const { return identity_; }
  /// Of sampling.
  [[nodiscard]] FrameRate rate() const { return options_.rate; }

  std::vector<FrameFeatures> analyze(const std::vector<MediaInfo>& files);

  /// The spans without whole frames, in each damaged file that analyze() has seen.
  [[nodiscard]] const std::map<std::filesystem::path, std::vector<TimeSpan>>& damage() const { return damage_; }

  /// Whether the last analyze() found everything in the store.
  [[nodiscard]] bool reused_all() const { return reused_all_; }

  /// For callers that need more of a decode than the features: runs `jobs`, and leaves storing to them.
  void run(std::vector<FrameJob> jobs);
  /// Where the features belong.
  [[nodiscard]] Shelf shelf() const;
  [[nodiscard]] std::string key_of(const MediaInfo& media) const;

 private:
  const FeatureStore& store_;
  FramePassOptions options_;
  Pretrained model_;
  EncoderIdentity identity_;
  std::map<std::filesystem::path, std::vector<TimeSpan>> damage_;
  bool reused_all_ = false;
};

}  // namespace sav
