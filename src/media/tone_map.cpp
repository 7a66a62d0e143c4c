#include "media/tone_map.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace sav {
namespace {

// Light is in units of HDR reference white, the brightness of a sheet of paper (ITU-R BT.2408).
constexpr float kWhiteNits = 203;
constexpr float kPeak = 1000 / kWhiteNits;
/// Light below this, which includes faces, is kept as it is. The rest, up to kPeak, is squeezed in above it.
constexpr float kKnee = 0.4F;

using Rgb = std::array<float, 3>;

/// A function on [0, 1], tabulated.
class Curve {
 public:
  explicit Curve(double (*function)(double)) {
    for (int i = 0; i <= kSteps; ++i) values_[i] = static_cast<float>(function(static_cast<double>(i) / kSteps));
  }
  float operator()(float x) const { return values_[static_cast<int>((x + 0.5F / kSteps) * kSteps)]; }

 private:
  static constexpr int kSteps = 16383;
  std::array<float, kSteps + 1> values_{};
};

// The transfer functions of ITU-R BT.2100.

double pq_to_light(double signal) {
  const double power = std::pow(signal, 1 / 78.84375);
  const double ratio = std::max(power - 0.8359375, 0.0) / (18.8515625 - 18.6875 * power);
  return 10000 / kWhiteNits * std::pow(ratio, 1 / 0.1593017578125);
}

double hlg_to_scene_light(double signal) {
  return signal <= 0.5 ? signal * signal / 3 : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
}

double hlg_display_gain(double scene_luminance) { return kPeak * std::pow(scene_luminance, 0.2); }

/// ITU-R BT.1886, plus a half so that truncation rounds.
double light_to_sdr_level(double light) { return 255 * std::pow(light, 1 / 2.4) + 0.5; }

Rgb bt2020_to_bt709(const Rgb& in) {
  return {1.6605F * in[0] - 0.5876F * in[1] - 0.0728F * in[2], -0.1246F * in[0] + 1.1329F * in[1] - 0.0083F * in[2],
          -0.0182F * in[0] - 0.1006F * in[1] + 1.1187F * in[2]};
}

/// The factor that puts `light` on a shoulder which leaves the knee with slope 1 and reaches 1 at kPeak.
float shoulder_gain(float light) {
  if (light <= kKnee) return 1;
  constexpr float kBend = 1 / (1 - kKnee) - 1 / (kPeak - kKnee);
  const float excess = std::min(light, kPeak) - kKnee;
  return (kKnee + excess / (1 + kBend * excess)) / light;
}

}  // namespace

void tone_map(const AVFrame& hdr, AVColorTransferCharacteristic transfer, AVFrame& sdr) {
  static const Curve pq(pq_to_light), hlg(hlg_to_scene_light), hlg_gain(hlg_display_gain), level(light_to_sdr_level);
  const bool is_hlg = transfer == AVCOL_TRC_ARIB_STD_B67;
  const Curve& decode = is_hlg ? hlg : pq;
  constexpr float kScale = 1.0F / UINT16_MAX;
  for (int y = 0; y < hdr.height; ++y) {
    const auto* in = reinterpret_cast<const uint16_t*>(hdr.data[0] + y * hdr.linesize[0]);
    uint8_t* out = sdr.data[0] + y * sdr.linesize[0];
    for (int x = 0; x < hdr.width; ++x, in += 3, out += 3) {
      const Rgb wide{decode(in[0] * kScale), decode(in[1] * kScale), decode(in[2] * kScale)};
      const Rgb light = bt2020_to_bt709(wide);
      float gain = is_hlg ? hlg_gain(0.2627F * wide[0] + 0.6780F * wide[1] + 0.0593F * wide[2]) : 1;
      // One gain for all three channels keeps the hue.
      gain *= shoulder_gain(gain * std::max({light[0], light[1], light[2]}));
      for (int c = 0; c < 3; ++c) out[c] = static_cast<uint8_t>(level(std::clamp(gain * light[c], 0.0F, 1.0F)));
    }
  }
}

}  // namespace sav
