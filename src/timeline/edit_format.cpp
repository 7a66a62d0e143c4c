#include "timeline/edit_format.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace sav {
namespace {

constexpr std::array<FrameRate, 10> kEditingRates{
    {{60, 1}, {60000, 1001}, {50, 1}, {48, 1}, {48000, 1001}, {30, 1}, {30000, 1001}, {25, 1}, {24, 1}, {24000, 1001}}};

bool is_editing_rate(FrameRate rate) { return std::ranges::count(kEditingRates, rate) > 0; }

/// A rate above 60 becomes the highest editing rate that divides it, or else 60.
FrameRate at_most_60(FrameRate rate) {
  if (rate.fps() <= 60) return rate;
  const auto* const divisor = std::ranges::find_if(kEditingRates, [&](FrameRate lower) {
    return int64_t{rate.num} * lower.den % (int64_t{lower.num} * rate.den) == 0;
  });
  return divisor != kEditingRates.end() ? *divisor : kEditingRates.front();
}

double aspect_of(const EditFormat& format) { return static_cast<double>(format.video->width) / format.video->height; }
int short_side(const EditFormat& format) { return std::min(format.video->width, format.video->height); }

/// Removes the formats for which `is_unfit` holds, unless that is all of them.
template <class Predicate>
void drop_unless_all(std::vector<EditFormat>& formats, const Predicate& is_unfit) {
  if (!std::ranges::all_of(formats, is_unfit)) std::erase_if(formats, is_unfit);
}

}  // namespace

EditFormat default_edit_format(const Shoot& shoot, const std::vector<bool>& is_black) {
  std::vector<EditFormat> formats;
  for (const Camera& camera : shoot.cameras) {
    const Clip& longest =
        *std::ranges::max_element(camera.clips, {}, [](const Clip& clip) { return clip.media.duration; });
    formats.push_back({&camera, &*longest.media.video, longest.media.video->rate});
  }
  drop_unless_all(formats,
                  [&](const EditFormat& f) { return !is_black.empty() && is_black[f.camera - shoot.cameras.data()]; });
  const int largest = short_side(std::ranges::max(formats, {}, short_side));
  drop_unless_all(formats, [&](const EditFormat& f) { return short_side(f) < 720 && 2 * short_side(f) <= largest; });
  std::ranges::stable_partition(formats, [](const EditFormat& f) { return f.camera->view == View::kExo; });

  EditFormat format = std::ranges::max(formats, {}, [&](const EditFormat& own) {
    const auto alike = [&](const EditFormat& other) {
      return std::abs(std::log(aspect_of(own) / aspect_of(other))) < 0.1;
    };
    return std::tuple(std::ranges::count_if(formats, alike), aspect_of(own) >= 1);
  });
  if (!is_editing_rate(format.rate)) {
    const auto other = std::ranges::find_if(formats, is_editing_rate, &EditFormat::rate);
    format.rate = other != formats.end() ? other->rate : at_most_60(format.rate);
  }
  return format;
}

}  // namespace sav
