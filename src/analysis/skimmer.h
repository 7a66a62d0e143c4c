#pragma once

#include <functional>
#include <optional>

#include "analysis/context.h"
#include "core/image.h"
#include "core/progress.h"
#include "encoders/people_heads.h"
#include "features/frame_features.h"
#include "sav/media_info.h"

namespace sav {

/// Part of a cache key. Raise it when skimming the same file gives other features.
inline constexpr int kSkimVersion = 1;

/// Whether `options` allow skimming, at the usual rate, and the picture is large enough for the saving to matter.
bool is_skimmed(const MediaInfo& media, const FrameOptions& options);

struct SkimOptions {
  ImageSize size;  ///< As the encoder takes it.
  int64_t patch_pixels = 0;
  int key_frame_threads = 1;  ///< Each has a decoder of its own.
  int threads = 1;            ///< For decoding between key frames.
  /// From RGB bytes [frames, height, width, 3] to FrameEncoder::tokens(), in fp32 on the CPU.
  std::function<at::Tensor(const at::Tensor&)> encode;
};

/// Gives a file's features from about one picture a second, which are its key frames where it has enough.
/// Where two of those differ much, the samples between them are decoded too, and elsewhere they are interpolated. A
/// proxy on the card is read in the file's place. Gives nothing for a file without key frames that can be used, or on
/// meeting damage, which only a full pass can map.
std::optional<FrameFeatures> skim(const MediaInfo& media, const SkimOptions& options,
                                  const std::optional<PeopleHeads>& heads, Progress& progress);

}  // namespace sav
