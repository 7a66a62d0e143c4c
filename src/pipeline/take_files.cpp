#include "pipeline/take_files.h"

#include <set>

#include "core/fail.h"
#include "core/file_kinds.h"
#include "core/files.h"
#include "core/text.h"
#include "corpus/content_hash.h"
#include "ingest/edit_format.h"
#include "ingest/shoot_clock.h"
#include "pipeline/narrator.h"

namespace sav {

TakeFiles find_take(const fs::path& folder, const IngestCache& cache) {
  if (!fs::is_directory(folder)) fail_in(folder, "no such folder; each take is a folder of cameras under --takes");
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
  TakeFiles take{find_shoot(sources, cache)};
  if (narrations.empty()) return take;
  Narrator narrator({.file = narrations.front()});
  narrator.attach(take.found);
  take.narrate = [narrator, cache](const Shoot& shoot) { return narrator.narrate(shoot, cache); };
  return take;
}

TakeFiles find_take(const Manifest& manifest, const DatasetEntry& entry, const std::set<std::string>& wide_cameras,
                    const IngestCache& cache) {
  Sources sources{.sync = Sync::kNone};
  for (const DatasetVideo& video : entry.videos) {
    if (video.view == View::kEgo || wide_cameras.contains(to_lower(video.camera)))
      sources.cameras.push_back({video.path, video.view});
  }
  TakeFiles take{find_shoot(sources, cache)};
  if (entry.narration.empty()) return take;
  take.narrate = [&manifest, &entry](const Shoot& /*shoot*/) { return manifest.narration(entry); };
  return take;
}

std::vector<Scene> analyze_takes(const std::vector<TakeFiles>& takes, SceneAnalyzer& analyzer, bool with_words) {
  std::vector<FoundShoot> shoots;
  shoots.reserve(takes.size());
  for (const TakeFiles& take : takes) {
    shoots.push_back(take.found);
    if (with_words && take.narrate) analyzer.prepare_to_listen();
  }
  std::vector<Scene> scenes = analyzer.look_at(std::move(shoots));
  for (size_t i = 0; i < takes.size(); ++i) {
    align_sound_to_frames(scenes[i].shoot, usual_format(scenes[i].shoot).rate);
    if (with_words && takes[i].narrate) analyzer.listen(scenes[i], takes[i].narrate(scenes[i].shoot));
  }
  return scenes;
}

std::string key_of(const Shoot& shoot, const Workbench& bench) {
  std::set<std::string> files;
  for (const Camera& camera : shoot.cameras) {
    for (const Clip& clip : camera.clips) files.insert(bench.store.key_of(clip.media.path));
  }
  return hash_bytes(nlohmann::json(files).dump());
}

}  // namespace sav
