// find_cuts VIDEO
// Prints the frame of each cut, by PySceneDetect's content rule with shots of 2 s or more.

#include <iostream>
#include <thread>

#include "media/decode/frame_sampler.h"
#include "media/libav_log.h"
#include "media/probe/probe.h"
#include "media/shots/content_change.h"
#include "media/shots/cut_finder.h"

int main(int argc, char** argv) try {
  using namespace sav;
  if (argc != 2) throw std::invalid_argument("usage: find_cuts VIDEO");
  capture_libav_log();
  const MediaInfo media = probe(argv[1]);
  ContentChange change;
  CutFinder finder({.min_shot = std::chrono::seconds(2)});
  const auto watch = [&](const AVFrame& frame, Time time) { finder.add(time, change.score(frame)); };
  const int threads = decoder_threads(static_cast<int>(std::thread::hardware_concurrency()), 1);
  VideoReader(media, {.threads = threads, .sampled_at = FrameRate{2, 1}, .watcher = watch}).finish();
  for (const Time cut : finder.cuts()) std::cout << media.video->rate.nearest_frame(cut) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
