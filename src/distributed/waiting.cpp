#include "distributed/waiting.h"

#include <chrono>
#include <cstdlib>
#include <thread>

#include "core/fail.h"

namespace sav {

using namespace std::chrono_literals;

Time rank_timeout() {
  const char* const text = std::getenv("SAV_RANK_TIMEOUT");
  const std::optional<Time> timeout = text == nullptr ? std::optional<Time>(10min) : parse_time(text);
  if (!timeout || *timeout <= 0s) fail("SAV_RANK_TIMEOUT is '{}'; set it to a number of seconds", text);
  return *timeout;
}

// MPI makes progress only while it is asked, so this spins at first, and then spares the core.
void wait_for_ranks(const std::function<bool()>& is_done, std::optional<Time> timeout) {
  const auto began = std::chrono::steady_clock::now();
  while (!is_done()) {
    const auto waited = std::chrono::steady_clock::now() - began;
    if (timeout && waited > *timeout) {
      throw SystemError(fmt::format(
          "another rank has been silent for {:g} s; run the same command to go on from the last checkpoint, and "
          "raise SAV_RANK_TIMEOUT if ranks really differ by that much",
          to_seconds(*timeout)));
    }
    waited < 2s ? std::this_thread::yield() : std::this_thread::sleep_for(100us);
  }
}

}  // namespace sav
