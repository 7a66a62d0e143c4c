#include "media/content_change.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <numeric>

#include "media/picture_converter.h"

namespace sav {
namespace {

constexpr int kLongSide = 256;
constexpr int kWeightOne = 2048;
constexpr int kHsvShift = 12;

/// `numerator` / i in fixed point, for each byte i.
constexpr std::array<int, 256> quotients(int numerator) {
  std::array<int, 256> table{};
  for (int i = 1; i < 256; ++i) table[i] = (2 * (numerator << kHsvShift) + i) / (2 * i);
  return table;
}

/// Hue runs from 0 to 179, the others to 255.
void to_hsv(int red, int green, int blue, uint8_t* hsv) {
  static constexpr std::array<int, 256> kSaturationPerLevel = quotients(255), kHuePerLevel = quotients(30);
  const auto rounded = [](int fixed) { return (fixed + (1 << (kHsvShift - 1))) >> kHsvShift; };
  const int value = std::max({red, green, blue});
  const int chroma = value - std::min({red, green, blue});
  const int beside_green = value == green ? blue - red + 2 * chroma : red - green + 4 * chroma;
  const int hue = rounded((value == red ? green - blue : beside_green) * kHuePerLevel[chroma]);
  hsv[0] = static_cast<uint8_t>(hue < 0 ? hue + 180 : hue);
  hsv[1] = static_cast<uint8_t>(rounded(chroma * kSaturationPerLevel[value]));
  hsv[2] = static_cast<uint8_t>(value);
}

}  // namespace

std::vector<ContentChange::Tap> ContentChange::bilinear_taps(int from, int to) {
  std::vector<Tap> taps(to);
  for (int i = 0; i < to; ++i) {
    const auto position = static_cast<float>((i + 0.5) * from / to - 0.5);
    const int first = static_cast<int>(position);
    taps[i] = {first, std::min(first + 1, from - 1),
               static_cast<int>(std::lrint((position - static_cast<float>(first)) * kWeightOne))};
  }
  return taps;
}

void ContentChange::prepare(const AVFrame& first) {
  scaler_.reset(allocated(sws_alloc_context()));
  scaler_->flags = SWS_BICUBIC;  // Without accurate rounding, which OpenCV's reader also leaves out.
  scaler_->threads = 1;
  rgb_ = make_picture({first.width, first.height}, AV_PIX_FMT_RGB24);
  const double factor = std::max(1.0, 1.0 * std::max(first.width, first.height) / kLongSide);
  const auto taps = [&](int length) {
    return bilinear_taps(length, std::max(1, static_cast<int>(std::lrint(length / factor))));
  };
  columns_ = taps(first.width);
  rows_ = taps(first.height);
}

void ContentChange::shrink_to_hsv() {
  hsv_.resize(3 * rows_.size() * columns_.size());
  uint8_t* pixel = hsv_.data();
  const ptrdiff_t stride = rgb_->linesize[0];
  for (const Tap row : rows_) {
    const uint8_t* const upper = rgb_->data[0] + row.first * stride;
    const uint8_t* const lower = rgb_->data[0] + row.second * stride;
    for (const Tap column : columns_) {
      const auto share = [&](const uint8_t* line, int weight) {
        const int across =
            line[3 * column.first] * (kWeightOne - column.weight) + line[3 * column.second] * column.weight;
        return (weight * (across >> 4)) >> 16;
      };
      const auto level = [&](int channel) {
        return (share(upper + channel, kWeightOne - row.weight) + share(lower + channel, row.weight) + 2) >> 2;
      };
      to_hsv(level(0), level(1), level(2), pixel);
      pixel += 3;
    }
  }
}

double ContentChange::score(const AVFrame& frame) {
  if (!scaler_) prepare(frame);
  check(sws_scale_frame(scaler_.get(), rgb_.get(), for_scaler(frame).get()), "convert a picture");
  std::swap(hsv_, previous_);
  shrink_to_hsv();
  const int total = std::inner_product(previous_.begin(), previous_.end(), hsv_.begin(), 0, std::plus{},
                                       [](int before, int now) { return std::abs(now - before); });
  return total / static_cast<double>(hsv_.size());
}

}  // namespace sav
