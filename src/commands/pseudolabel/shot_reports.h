#pragma once

#include <filesystem>
#include <string>

#include "samples/video_record.h"
#include "sav/pseudolabel.h"

namespace sav {

inline constexpr std::string_view kShotCsvHeader = "video,start_s,end_s,view,p_ego\n";

/// A line for each shot.
std::string shot_csv_rows(const std::string& video, const VideoRecord& record);

void add_to_totals(const VideoRecord& record, ShotTotals& totals);

/// Of the whole corpus in `root`, in memory that does not depend on its size.
std::string contact_sheet_of(const std::filesystem::path& root);

}  // namespace sav
