// Finds and syncs footage as sav-select does, but analyses no picture, so that tests can afford hours of it.
// Prints an edit file in which the first camera that rolls has each shot.

#include <cstdio>

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "core/files.h"
#include "ingest/cameras.h"
#include "sav/error.h"
#include "select/options.h"
#include "timeline/edit_file.h"
#include "timeline/events.h"

namespace sav {
namespace {

Edit plain_edit(Shoot shoot) {
  constexpr int64_t kShotFrames = 500;
  settle_soundtrack(shoot);
  const VideoInfo video = *main_camera(shoot).clips.front().media.video;
  Edit edit{.shoot = shoot, .rate = video.rate, .width = video.width, .height = video.height};
  std::vector<Shot> takes;
  for (int camera = 0; camera < std::ssize(shoot.cameras); ++camera) {
    for (const FrameSpan span : rolling_frames(shoot.cameras[camera], edit.rate)) takes.push_back({camera, span});
  }
  std::ranges::stable_sort(takes, {}, [](const Shot& take) { return take.shoot.begin; });
  int64_t next = 0;
  for (const Shot& take : takes) {
    for (next = std::max(next, take.shoot.begin); next < take.shoot.end; next = edit.shots.back().shoot.end) {
      const FrameSpan frames = take.shoot.overlap({next, next + kShotFrames});
      edit.shots.push_back({take.camera, frames, {edit.frame_count(), edit.frame_count() + frames.length()}});
    }
  }
  return edit;
}

std::string key_by_name(const fs::path& file) {
  return fmt::format("{} {}", file.string(), fs::last_write_time(file).time_since_epoch().count());
}

}  // namespace
}  // namespace sav

int main(int argc, char** argv) {
  try {
    spdlog::set_default_logger(spdlog::stderr_logger_mt("place_footage"));
    spdlog::set_pattern("%l: %v");
    sav::Sources sources;
    sav::IngestCache cache{.key_of = sav::key_by_name};
    CLI::App app;
    sav::add_footage_options(app, sources);
    app.add_option("--cache", cache.folder)->required();
    app.parse(argc, argv);
    std::fputs(sav::to_edit_json(sav::plain_edit(sav::find_shoot(sources, cache).shoot)).c_str(), stdout);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return dynamic_cast<const sav::Error*>(&error) != nullptr ? 2 : 1;
  }
}
