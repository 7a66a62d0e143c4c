#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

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

/// What a page needs to know of the tool that serves it.
struct ReviewTool {
  std::string file_name;
  int64_t page = 0;  ///< Tells this page's saves from another's.
  std::vector<std::string> exports;
};

/// A letter for each peak, from 'a' for silence to 'z' for full scale.
std::string to_waveform(std::span<const float> peaks);

/// The edit as the page takes it in: its file's text, and the times of its words.
nlohmann::json review_edit_data(const Edit& edit);

/// The page that plays and changes `edit`: see docs/review.md. It marks the shots with less confidence than `doubt`.
std::string review_page_html(const Edit& edit, const ReviewMedia& media, double doubt,
                             const std::optional<ReviewTool>& tool = {});

}  // namespace sav
