// Draws a raw take from three cameras, so that the tools can be tried without any footage.

#include <algorithm>
#include <array>
#include <cstdio>
#include <functional>
#include <future>
#include <span>

#include "core/fail.h"
#include "core/hash.h"
#include "core/interrupt.h"
#include "core/output_set.h"
#include "media/libav_log.h"
#include "media/render/mp4_writer.h"
#include "sav/error.h"
#include "scene.h"
#include "script.h"
#include "soundtrack.h"
#include "voice.h"

namespace sav::demo {
namespace {

constexpr FrameRate kRate{25, 1};
constexpr ImageSize kSize{960, 540};
constexpr Camera kWide{{0.2, 1.65, 3.1}, {0.2, 1.12, 0}, 0.95};
constexpr Camera kSide{{-1.9, 1.75, 1.7}, {0.2, 1.18, -0.1}, 0.95};

/// The picture at a time in seconds, with the mouth so far open.
using Viewpoint = std::function<Image(double t, double mouth)>;

Viewpoint on_tripod(const Camera& camera) {
  Canvas room(kSize, camera);
  draw_room(room);
  return [room](double t, double mouth) {
    Canvas canvas = room;
    draw_action(canvas, t, mouth, false);
    return canvas.image();
  };
}

Image from_head(double t, double mouth) {
  const Pose pose = pose_at(t);
  Canvas canvas(kSize, {pose.at({0, 1.56, 0.2}), pose.gaze, 0.72});
  draw_room(canvas);
  draw_action(canvas, t, mouth, true);
  canvas.smear(static_cast<int>(pose.walking * (0.034 + 0.019 * std::abs(pose.stride)) * kSize.width));
  return canvas.image();
}

void film(const fs::path& path, const Viewpoint& viewpoint, const Voice& voice, std::span<const float> sound) {
  Mp4Writer writer(path, {.rate = kRate, .size = kSize, .channels = 1});
  for (int64_t frame = 0; frame < kRate.nearest_frame(from_seconds(kLength)); ++frame) {
    throw_if_interrupted();
    const double t = to_seconds(kRate.time_of(frame));
    writer.write_frame(viewpoint(t, voice.mouth(t)));
    const int64_t first_sample = samples_in(frame, kRate);
    writer.write_sound(sound.subspan(first_sample, samples_in(frame + 1, kRate) - first_sample));
  }
  writer.finish();
}

/// Replaces nothing, since a real shoot may have the same names.
void make_shoot(const fs::path& folder) {
  constexpr std::array kNames{"drawn.txt", "wide.mp4", "side.mp4", "hands.mp4"};
  // Tells a later run that the files are this shoot's.
  const std::string note =
      fmt::format("Drawn by sav-demo-shoot for the voice {}.\n", hash_bytes(MappedFile(SAV_DEMO_VOICE).bytes()));
  std::error_code absent;
  const auto is_there = [&](const char* name) { return fs::exists(folder / name, absent); };
  if (std::ranges::all_of(kNames, is_there) && MappedFile(folder / kNames[0]).bytes() == note) return;
  if (const auto* const name = std::ranges::find_if(kNames, is_there); name != kNames.end()) {
    fail_in(folder / *name, "already exists; name another folder");
  }
  OutputSet outputs({}, /*force=*/false, OutputSet::Writes::kVideoToo);
  outputs.stage(folder / kNames[0]).append(note);
  const Voice voice(SAV_DEMO_VOICE);
  const std::vector<float> sound = record_sound(voice);
  const auto start = [&](const char* name, const Viewpoint& viewpoint) {
    return std::async(std::launch::async, film, outputs.stage(folder / name).staging_path(), viewpoint,
                      std::cref(voice), std::span(sound));
  };
  std::array cameras{start("wide.mp4", on_tripod(kWide)), start("side.mp4", on_tripod(kSide)),
                     start("hands.mp4", from_head)};
  for (std::future<void>& camera : cameras) camera.get();
  outputs.commit();
}

}  // namespace
}  // namespace sav::demo

int main(int argc, char** argv) {
  const std::string_view argument = argc == 2 ? argv[1] : "";
  if (argument.empty() || argument.starts_with('-')) {
    const bool asked = argument == "--help" || argument == "-h";
    std::fputs("Usage: sav-demo-shoot FOLDER\nWrites wide.mp4, side.mp4, hands.mp4 and drawn.txt there, once.\n",
               asked ? stdout : stderr);
    return asked ? 0 : 2;
  }
  try {
    sav::catch_interrupts();
    sav::capture_libav_log();
    sav::demo::make_shoot(sav::direct_path(argument));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return dynamic_cast<const sav::Error*>(&error) != nullptr ? 2 : 1;
  }
}
