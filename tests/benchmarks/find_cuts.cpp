// find_cuts VIDEO content|adaptive|gradual
// Prints the frame of each cut: by the `paper` preset's rule for content, and otherwise with the default settings.

#include <iostream>
#include <thread>

#include "media/decode/frame_sampler.h"
#include "media/libav_log.h"
#include "media/probe/probe.h"
#include "media/shots/shot_detector.h"

int main(int argc, char** argv) try {
  using namespace sav;
  if (argc != 3) throw std::invalid_argument("usage: find_cuts VIDEO METHOD");
  capture_libav_log();
  const MediaInfo media = probe(argv[1]);
  const std::string method = argv[2];
  const CutOptions adaptive{.method = method == "gradual" ? CutMethod::kGradual : CutMethod::kAdaptive,
                            .threshold = 15,
                            .min_shot = std::chrono::milliseconds(400)};
  ShotDetector detector(method == "content" ? CutOptions{.min_shot = std::chrono::seconds(2)} : adaptive, {2, 1});
  const auto watch = [&](const AVFrame& frame, Time time) { detector.add_frame(frame, time); };
  const int threads = decoder_threads(static_cast<int>(std::thread::hardware_concurrency()), 1);
  VideoReader(media, {.threads = threads, .sampled_at = FrameRate{2, 1}, .watcher = watch}).finish();
  for (const TimeSpan shot : detector.finish(media.duration).spans) {
    if (shot.begin > Time{}) std::cout << media.video->rate.nearest_frame(shot.begin) << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
