#pragma once

#include <string>
#include <vector>

#include "sav/edit.h"

namespace sav::testing {

/// A 1080p file, known by its description alone, that covers `span` of the shoot's clock.
inline Clip video_clip(const std::filesystem::path& path, TimeSpan span, FrameRate rate = {25, 1}) {
  return {.media = {.path = path, .duration = span.length(), .video = VideoInfo{1920, 1080, rate}},
          .offset = span.begin};
}

inline Clip sound_clip(const std::filesystem::path& path, TimeSpan span, int channels = 2) {
  return {.media = {.path = path, .duration = span.length(), .audio = AudioInfo{48000, channels}},
          .offset = span.begin};
}

/// A camera with one file for each span.
inline Camera camera_rolling(const std::string& name, View view, const std::vector<TimeSpan>& spans,
                             FrameRate rate = {25, 1}) {
  Camera camera{name, view};
  for (const TimeSpan span : spans) {
    camera.clips.push_back(video_clip("/shoot/" + name + std::to_string(camera.clips.size() + 1) + ".mov", span, rate));
  }
  return camera;
}

struct CameraFrames {
  int camera;
  FrameSpan shoot;
};

/// An edit that shows `shots` one after another.
inline Edit edit_of(Shoot shoot, const std::vector<CameraFrames>& shots, FrameRate rate = {25, 1}) {
  Edit edit{.title = "Test", .shoot = std::move(shoot), .rate = rate, .width = 1920, .height = 1080};
  for (const auto& [camera, frames] : shots) {
    edit.shots.push_back({camera, frames, {edit.frame_count(), edit.frame_count() + frames.length()}});
  }
  return edit;
}

}  // namespace sav::testing
