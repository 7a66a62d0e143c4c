#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "nn/safetensors.h"
#include "sav/time.h"

namespace sav {

/// All that is kept of a run of sampled frames, one row each. Luma runs from 0 to 1, and a change is since the sample
/// before.
struct FrameFeatures {
  at::Tensor picture;     ///< [frames, 2 * width], half: the [CLS] token, then the mean patch token.
  at::Tensor subject;     ///< [frames, width], half: the mean of the patch tokens where the picture changes.
  at::Tensor brightness;  ///< [frames], mean luma.
  at::Tensor sharpness;   ///< [frames], near 1 in focus, near 0 blurred or blank.
  at::Tensor motion;      ///< [frames], the median patch's change of luma: above zero when the camera moves.
  at::Tensor activity;    ///< [frames], the greatest patch's: near zero when nothing moves.

  /// [frames, kPeopleColumns], as features/people.h. Undefined if no people heads suit the encoder, and in a corpus
  /// of the first release.
  at::Tensor people;
  std::string people_heads;  ///< The PeopleHeads::id() that made them.

  /// The spans without whole frames, in which the last whole frame was sampled.
  std::vector<TimeSpan> damage;

  /// The tensors that are always there, by their names in a cache entry.
  static constexpr auto kFields = std::to_array<std::pair<const char*, at::Tensor FrameFeatures::*>>({
      {"picture", &FrameFeatures::picture},
      {"subject", &FrameFeatures::subject},
      {"brightness", &FrameFeatures::brightness},
      {"sharpness", &FrameFeatures::sharpness},
      {"motion", &FrameFeatures::motion},
      {"activity", &FrameFeatures::activity},
  });

  [[nodiscard]] int64_t size() const { return picture.size(0); }
  [[nodiscard]] TensorMap to_tensors() const;
  static FrameFeatures from_tensors(const TensorMap& tensors);
  /// One run after another, without their damage.
  static FrameFeatures join(std::span<const FrameFeatures> runs);
};

}  // namespace sav
