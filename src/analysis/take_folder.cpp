#include "analysis/take_folder.h"

#include <set>

#include "analysis/narration_file.h"
#include "core/fail.h"
#include "core/file_kinds.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/unicode.h"
#include "ingest/ingest.h"
#include "timeline/edit_format.h"
#include "timeline/frame_grid.h"

namespace sav {

TakeSource find_take(const fs::path& folder, const Cache& cache) {
  if (!fs::is_directory(folder)) fail_in(folder, "no such folder; each take is a folder of cameras under `takes.root`");
  Sources sources;
  std::vector<fs::path> narrations;
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder), fs::directory_iterator())) {
    if (is_video_file(file)) sources.cameras.push_back({file, parse_view(file.stem().string().substr(0, 3))});
    if (holds_narration(file)) narrations.push_back(file);
  }
  if (sources.cameras.size() < 2) fail_in(folder, "holds fewer than two videos; a take needs both kinds of camera");
  // Whisper saves one narration in five formats.
  std::ranges::stable_sort(
      narrations, {}, [](const fs::path& file) { return std::ranges::find(kNarrationExtensions, extension_of(file)); });
  for (const fs::path& other : narrations) {
    if (other.stem() == narrations[0].stem()) continue;
    fail_in(folder, "holds both {} and {}; keep one narration", narrations[0].filename().string(),
            other.filename().string());
  }
  TakeSource take{ingest(sources, cache)};
  if (narrations.empty()) return take;
  const NarrationFile file({.file = narrations.front()});
  take.narrate = [file, footage = take.footage, cache](const Shoot& shoot) {
    return file.read(shoot, file.clock(shoot, footage), Soundtrack(footage, cache), default_edit_format(shoot).rate);
  };
  return take;
}

TakeSource find_take(const Manifest& manifest, const DatasetEntry& entry, const std::set<std::string>& wide_cameras,
                     const Cache& cache) {
  Sources sources{.sync = Sync::kNone};
  for (const DatasetVideo& video : entry.videos) {
    if (video.view == View::kEgo || wide_cameras.contains(fold_case(video.camera)))
      sources.cameras.push_back({video.path, video.view});
  }
  TakeSource take{ingest(sources, cache)};
  if (entry.narration.empty()) return take;
  take.narrate = [&manifest, &entry](const Shoot& /*shoot*/) { return manifest.narration(entry); };
  return take;
}

std::vector<AnalyzedShoot> analyze_takes(const std::vector<TakeSource>& takes, ShootAnalyzer& analyzer,
                                         bool with_narration) {
  std::vector<Footage> shoots;
  shoots.reserve(takes.size());
  for (const TakeSource& take : takes) {
    shoots.push_back(take.footage);
    if (with_narration && take.narrate) analyzer.fetch_text_encoder();
  }
  std::vector<AnalyzedShoot> analyzed = analyzer.analyze(shoots);
  for (size_t i = 0; i < takes.size(); ++i) {
    align_sound_to_frames(analyzed[i].shoot, default_edit_format(analyzed[i].shoot).rate);
    if (with_narration && takes[i].narrate) analyzer.add_narration(analyzed[i], takes[i].narrate(analyzed[i].shoot));
  }
  return analyzed;
}

std::string key_of(const Shoot& shoot, const Cache& cache) {
  std::set<std::string> files;
  for (const Camera& camera : shoot.cameras) {
    for (const Clip& clip : camera.clips) files.insert(cache.key_of(clip.media.path));
  }
  return hash_bytes(nlohmann::json(files).dump());
}

}  // namespace sav
