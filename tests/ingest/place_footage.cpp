// Finds and syncs footage as sav-select does, but analyses no picture, so that tests can afford hours of it.
// Prints an edit file in which the cameras that roll take turns.

#include <cstdio>

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "core/files.h"
#include "ingest/cameras.h"
#include "ingest/edit_format.h"
#include "ingest/shoot_clock.h"
#include "sav/error.h"
#include "select/options.h"
#include "timeline/edit_file.h"
#include "timeline/events.h"

namespace sav {
namespace {

Edit plain_edit(Shoot shoot, int64_t shot_frames) {
  const EditFormat format = usual_format(shoot);
  align_sound_to_frames(shoot, format.rate);
  Edit edit{.shoot = shoot, .rate = format.rate, .width = format.video->width, .height = format.video->height};
  std::vector<Shot> takes;
  for (int camera = 0; camera < std::ssize(shoot.cameras); ++camera) {
    for (const FrameSpan span : rolling_frames(shoot.cameras[camera], edit.rate)) takes.push_back({camera, span});
  }
  for (int64_t next = 0; !takes.empty();
       std::erase_if(takes, [&](const Shot& take) { return take.shoot.end <= next; })) {
    std::ranges::stable_sort(takes, {}, [](const Shot& take) { return take.shoot.begin; });
    next = std::max(next, takes.front().shoot.begin);
    const size_t rolling = std::ranges::count_if(takes, [&](const Shot& take) { return take.shoot.contains(next); });
    const Shot& take = takes[edit.shots.size() % std::max<size_t>(rolling, 1)];
    const FrameSpan frames = take.shoot.overlap({next, next + shot_frames});
    edit.shots.push_back({take.camera, frames, {edit.frame_count(), edit.frame_count() + frames.length()}});
    next = frames.end;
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
    int64_t shot_frames = 500;
    app.add_option("--shot-frames", shot_frames);
    app.parse(argc, argv);
    const sav::FoundShoot found = sav::find_shoot(sources, cache);
    for (const std::string& note : found.notes) std::fprintf(stderr, "note: %s\n", note.c_str());
    std::fputs(sav::to_edit_json(sav::plain_edit(found.shoot, shot_frames)).c_str(), stdout);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return dynamic_cast<const sav::Error*>(&error) != nullptr ? 2 : 1;
  }
}
