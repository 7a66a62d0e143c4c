#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_set>
#include <vector>

#include "features/encoder_identity.h"
#include "features/frame_features.h"
#include "features/narration_features.h"
#include "sav/view.h"

namespace sav {

/// A shot, or a clip of one, with its pseudo-label.
struct LabelledSpan {
  TimeSpan span;
  float p_ego = 0.5;
  bool card = false;  ///< A title card or black, which gives no training sample.

  [[nodiscard]] View view() const { return p_ego >= 0.5F ? View::kEgo : View::kExo; }
};

/// What every video of a corpus was made with.
struct CorpusInfo {
  std::map<std::string, EncoderIdentity> encoders;  ///< "frames", and "text" once any video has narration.
  nlohmann::json settings;                          ///< The config's "frames" and "text" groups.
  FrameRate rate;                                   ///< Of sampling.
};

struct CorpusVideo {
  std::filesystem::path source;
  Time duration{};
  std::vector<LabelledSpan> shots;  ///< They tile the video.
  std::vector<LabelledSpan> clips;  ///< The same time, labelled clip by clip.
  FrameFeatures frames;             ///< Views of mapped files, like `narration.states`.
  NarrationFeatures narration;
};

/// Reads a cache that sav-pseudolabel has filled with edited videos.
class Corpus {
 public:
  /// A folder that is no corpus, or holds no video, is an Error.
  explicit Corpus(const std::filesystem::path& root);

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  [[nodiscard]] const CorpusInfo& info() const { return info_; }
  /// The content hash of each video, sorted.
  [[nodiscard]] const std::vector<std::string>& keys() const { return keys_; }

  /// Maps a video's files, and reads them only the first time, to check them, so it is cheap enough to call for every
  /// sample. Safe from several threads.
  [[nodiscard]] CorpusVideo load(const std::string& key) const;

 private:
  struct Checked {
    std::mutex mutex;
    std::unordered_set<size_t> files;  ///< Hashes of their paths.
  };

  [[nodiscard]] TensorMap read_features(const std::filesystem::path& file) const;

  std::shared_ptr<Checked> checked_ = std::make_shared<Checked>();
  std::filesystem::path root_;
  CorpusInfo info_;
  std::vector<std::string> keys_;
};

}  // namespace sav
