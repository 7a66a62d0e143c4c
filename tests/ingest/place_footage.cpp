// Finds and syncs footage as sav-select does, but analyses no picture, so that tests can afford hours of it.
// Prints an edit file in which the cameras that roll take turns.

#include <cstdio>

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "flag_names.h"
#include "ingest/ingest.h"
#include "sav/error.h"
#include "select/options.h"
#include "timeline/edit_file/edit_file.h"
#include "timeline/edit_format.h"
#include "timeline/events.h"
#include "timeline/frame_grid.h"

namespace sav {
namespace {

Edit plain_edit(Shoot shoot, int64_t shot_frames) {
  const EditFormat format = default_edit_format(shoot);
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

/// A camera that was given no role counts as wide.
Shoot with_given_roles(const Footage& footage) {
  std::vector<View> roles;
  roles.reserve(footage.cameras.size());
  for (const SyncedCamera& camera : footage.cameras) roles.push_back(camera.role.value_or(View::kExo));
  return footage.with_roles(roles);
}

}  // namespace
}  // namespace sav

int main(int argc, char** argv) {
  try {
    spdlog::set_default_logger(spdlog::stderr_logger_mt("place_footage"));
    spdlog::set_pattern("%l: %v");
    sav::Sources sources;
    std::string cache;
    CLI::App app;
    sav::add_footage_options(app, sources);
    app.add_option("--cache", cache)->required();
    int64_t shot_frames = 500;
    app.add_option("--shot-frames", shot_frames);
    app.parse(argc, argv);
    const sav::Footage footage = sav::ingest(sources, sav::Cache(cache));
    for (const std::string& note : footage.notes) std::fprintf(stderr, "note: %s\n", sav::with_flags(note).c_str());
    std::fputs(sav::to_edit_json(sav::plain_edit(sav::with_given_roles(footage), shot_frames)).c_str(), stdout);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", sav::with_flags(error.what()).c_str());
    return dynamic_cast<const sav::Error*>(&error) != nullptr ? 2 : 1;
  }
}
