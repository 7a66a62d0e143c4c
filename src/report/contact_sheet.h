#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sav/pseudolabel.h"
#include "sav/view.h"

namespace sav {

struct SheetShot {
  std::filesystem::path video;
  TimeSpan span;
  View view = View::kExo;
  float p_ego = 0.5;
  std::string image_url;  ///< Empty without a thumbnail.
};

struct ContactSheet {
  std::string title;
  ShotTotals totals;             ///< Of the corpus, of which the page may show only a part.
  std::vector<SheetShot> shots;  ///< The most doubtful first.
  std::vector<SheetShot> cards;
};

/// One page that needs no other file and runs no script.
std::string contact_sheet_html(const ContactSheet& sheet);

}  // namespace sav
