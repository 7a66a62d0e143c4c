#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "core/image.h"
#include "sav/media_info.h"

namespace sav {

struct KeyFrameOptions {
  FrameRate rate{2, 1};  ///< A key frame stands for the nearest sample at this rate.
  int64_t step = 1;      ///< Key frames that follow within fewer samples are passed over.
  ImageSize size;        ///< The whole upright picture is stretched to this.
  int threads = 1;
};

/// Decodes a video's key frames alone, in one forward pass, and checks the structure of the packets between them.
/// It gives none of interlaced video, or of a codec in which damage between them would not show without decoding.
class KeyFrameReader {
 public:
  KeyFrameReader(const MediaInfo& media, const KeyFrameOptions& options);
  ~KeyFrameReader();

  /// Those for the samples before `end` that it has not given yet, by sample.
  std::map<int64_t, Image> read_before(int64_t end);
  /// Whether anything that it has read was damaged. It gives no more pictures from then on.
  [[nodiscard]] bool met_damage() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// Whether the structure of the video's packets shows damage. Nothing is decoded.
bool has_damaged_packets(const MediaInfo& media);

}  // namespace sav
