#pragma once

#include <filesystem>
#include <span>
#include <vector>

namespace sav::demo {

/// The presenter's lines, each at its place in the shoot.
class Voice {
 public:
  explicit Voice(const std::filesystem::path& recording);

  /// The whole shoot in mono, at kMp4SampleRate.
  [[nodiscard]] std::span<const float> samples() const { return samples_; }
  /// How far the mouth is open at `t` seconds, from 0 to 1.
  [[nodiscard]] double mouth(double t) const;

 private:
  std::vector<float> samples_;
};

}  // namespace sav::demo
