#pragma once

#include <span>
#include <string>
#include <vector>

#include "sav/edit.h"

namespace sav {

/// A media file that holds stretches of the shoot's clock end to end, at the edit's rate.
struct Proxy {
  std::string url;  ///< Relative to the page. Empty if there is nothing to play.
  std::vector<FrameSpan> spans;
};

struct ReviewMedia {
  std::vector<Proxy> angles;  ///< One for each camera, holding the frames in which it rolls.
  Proxy sound;
  std::string waveform;  ///< Of `sound`, from to_waveform().
};

/// A letter for each peak, from 'a' for silence to 'z' for full scale.
std::string to_waveform(std::span<const float> peaks);

/// The page that plays and changes `edit`: see docs/review.md. It marks the shots with less confidence than `doubt`.
/// The browser keeps unsaved work under `id`, which is hex digits and differs between edits.
std::string review_page_html(const Edit& edit, const ReviewMedia& media, double doubt, const std::string& id);

}  // namespace sav
