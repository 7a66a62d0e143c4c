#include "commands/pseudolabel/shot_reports.h"

#include <cmath>
#include <set>

#include "core/csv.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/interrupt.h"
#include "media/picture/jpeg.h"
#include "report/contact_sheet.h"
#include "samples/corpus_layout.h"

namespace sav {
namespace {

/// With these a page stays under 10 MB.
constexpr size_t kMaxSheetShots = 900;
constexpr size_t kMaxSheetCards = 100;

struct RankedShot {
  float certainty = 0;
  std::string key;
  size_t index = 0;
  auto operator<=>(const RankedShot&) const = default;
};

std::optional<VideoRecord> readable_record(const fs::path& root, const std::string& key) {
  try {
    return VideoRecord::read(record_folder(root).path_of(key));
  } catch (const Error&) {
    spdlog::warn("{} is damaged; run sav-pseudolabel on all of the corpus's videos, which mends it",
                 record_folder(root).path_of(key).string());
    return std::nullopt;
  }
}

std::vector<SheetShot> illustrate(const fs::path& root, const std::set<RankedShot>& ranked) {
  std::vector<SheetShot> shots(ranked.size());
  std::map<std::string, std::vector<std::pair<size_t, SheetShot*>>> by_video;
  SheetShot* next = shots.data();
  for (const RankedShot& shot : ranked) by_video[shot.key].emplace_back(shot.index, next++);
  for (const auto& [key, wanted] : by_video) {
    const VideoRecord record = VideoRecord::read(record_folder(root).path_of(key));
    const std::optional<TensorMap> stored = load_tensors(thumbnail_folder(root), key);
    const std::vector<std::string> thumbnails = stored ? unpack_thumbnails(*stored) : std::vector<std::string>();
    for (const auto& [index, shot] : wanted) {
      const LabelledSpan& label = record.shots.at(index);
      *shot = {record.source, label.span, label.view(), label.p_ego};
      if (index < thumbnails.size() && !thumbnails[index].empty()) shot->image_url = jpeg_data_url(thumbnails[index]);
    }
  }
  return shots;
}

}  // namespace

std::string shot_csv_rows(const std::string& video, const VideoRecord& record) {
  const std::string name = path_cell(video);
  std::string rows;
  for (const LabelledSpan& shot : record.shots) {
    // Rounded down, so that no exo shot reads 0.5.
    rows += fmt::format("{},{:.3f},{:.3f},{},{:.4f}\n", name, to_seconds(shot.span.begin), to_seconds(shot.span.end),
                        to_string(shot.view()), std::floor(shot.p_ego * 1e4) / 1e4);
  }
  return rows;
}

void add_to_totals(const VideoRecord& record, ShotTotals& totals) {
  ++totals.videos;
  if (!record.narration.spans.empty()) ++totals.narrated_videos;
  totals.duration += record.duration();
  totals.shots += std::ssize(record.shots);
  for (const LabelledSpan& shot : record.shots) {
    if (shot.card) {
      ++totals.cards;
    } else {
      (shot.view() == View::kEgo ? totals.ego : totals.exo) += shot.span.length();
    }
  }
}

std::string contact_sheet_of(const fs::path& root) {
  ShotTotals totals;
  std::set<RankedShot> shots, cards;
  for (const std::string& key : record_folder(root).keys()) {
    throw_if_interrupted();
    const std::optional<VideoRecord> record = readable_record(root, key);
    if (!record) continue;
    add_to_totals(*record, totals);
    for (size_t index = 0; index < record->shots.size(); ++index) {
      const LabelledSpan& shot = record->shots[index];
      std::set<RankedShot>& kept = shot.card ? cards : shots;
      kept.insert({std::abs(shot.p_ego - 0.5F), key, index});
      if (kept.size() > (shot.card ? kMaxSheetCards : kMaxSheetShots)) kept.erase(std::prev(kept.end()));
    }
  }
  return contact_sheet_html({fs::canonical(root).filename(), totals, illustrate(root, shots), illustrate(root, cards)});
}

}  // namespace sav
