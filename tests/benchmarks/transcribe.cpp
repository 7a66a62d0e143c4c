// transcribe DEVICE PRECISION VIDEO CACHE
// Our side of the transcription benchmark. Prints the seconds that it takes, from finding the speech and loading the
// model to timed words, and then the words.

#include <chrono>
#include <iostream>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "analysis/transcription/transcriber.h"
#include "ingest/ingest.h"
#include "support/precision.h"

int main(int argc, char** argv) try {
  using namespace sav;
  if (argc != 5) throw std::invalid_argument("usage: transcribe DEVICE PRECISION VIDEO CACHE");
  spdlog::set_level(spdlog::level::off);
  const Cache cache(argv[4]);
  Transcriber transcriber({}, choose_compute(argv[1], testing::precision_named(argv[2])), cache);
  const Footage footage = ingest({.cameras = {{.path = argv[3]}}}, cache);
  const auto began = std::chrono::steady_clock::now();
  const Narration narration = transcriber.transcribe(Soundtrack(footage, cache), {});
  fmt::print("{}\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
  for (const Utterance& sentence : narration) fmt::print("{}\n", sentence.text);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
