#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sav/time.h"

namespace sav {

struct PageQuestion {
  std::vector<std::string> clip_urls;  ///< One, to call close-up or wide; or two, to choose between.
  std::string description;
};

/// It must not reveal which answer is expected.
struct LabellingPage {
  std::string plan;  ///< Questionnaire::id(), which tells one set of pages from another.
  int number = 1, count = 1;
  std::vector<PageQuestion> questions;
  std::optional<Time> marking;  ///< If set, the task is to mark highlights in the one clip, which is this long.
};

/// A page that stands alone, and saves its answers as the file that docs/labelling.md describes.
std::string labelling_page_html(const LabellingPage& page);

}  // namespace sav
