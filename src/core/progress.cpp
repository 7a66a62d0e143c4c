#include "core/progress.h"

#include <algorithm>
#include <chrono>
#include <iostream>
#include <mutex>
#include <optional>
#include <utility>

#include <indicators/progress_bar.hpp>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "core/interrupt.h"
#include "sav/time.h"

namespace sav {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

namespace {

thread_local ProgressWatcher::Report watcher;

}  // namespace

ProgressWatcher::ProgressWatcher(Report report) : earlier_(std::exchange(watcher, std::move(report))) {}

ProgressWatcher::~ProgressWatcher() { watcher = std::move(earlier_); }

struct Progress::State {
  std::string label;
  int64_t total = 1;
  int64_t done = 0;
  bool on_terminal = isatty(STDERR_FILENO) != 0;
  Clock::time_point started = Clock::now();
  Clock::time_point shown = started, reported;
  ProgressWatcher::Report report = watcher;
  std::optional<indicators::ProgressBar> bar;
  std::mutex mutex;

  void show() {
    const double share = std::clamp(static_cast<double>(done) / total, 1e-3, 1.0);
    const Time left = std::chrono::round<Time>((shown - started) * (1 - share) / share);
    const std::string status = fmt::format("{:3.0f}%, {} left", 100 * share, format_time(left));
    if (!on_terminal) {
      spdlog::info("{}: {}", label, status);
      return;
    }
    namespace option = indicators::option;
    if (!bar) bar.emplace(option::BarWidth{24}, option::PrefixText{label + " "}, option::Stream{std::cerr});
    bar->set_option(option::PostfixText{status});
    // At 100 the bar would end its line, and could no longer be erased.
    bar->set_progress(std::min<size_t>(99, static_cast<size_t>(100 * share)));
  }
};

Progress::Progress(std::string label, int64_t total) : state_(std::make_unique<State>()) {
  state_->label = std::move(label);
  state_->total = std::max<int64_t>(total, 1);
}

Progress::~Progress() {
  if (state_->bar) std::cerr << "\r\033[K" << std::flush;
}

void Progress::advance(int64_t amount) {
  throw_if_interrupted();
  const std::scoped_lock lock(state_->mutex);
  state_->done += amount;
  const Clock::time_point now = Clock::now();
  if (state_->report && now - state_->reported >= 100ms) {
    state_->reported = now;
    state_->report(state_->label, std::min(static_cast<double>(state_->done) / state_->total, 1.0));
  }
  if (now - state_->shown < (state_->on_terminal ? 200ms : 10s) || !spdlog::should_log(spdlog::level::info)) return;
  state_->shown = now;
  state_->show();
}

}  // namespace sav
