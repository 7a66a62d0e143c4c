#include "core/progress.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>
#include <mutex>
#include <optional>
#include <utility>

#include <indicators/progress_bar.hpp>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "core/interrupt.h"

namespace sav {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

struct RunProgress::State {
  Forecast forecast;
  Clock::time_point started = Clock::now();
  Clock::time_point shown = started;
  double share = 0;  ///< As last shown. It never goes back.
  std::mutex mutex;
};

namespace {

thread_local ProgressWatcher::Report watcher;
thread_local std::shared_ptr<RunProgress::State> current_run;

double seconds_since(Clock::time_point time) { return std::chrono::duration<double>(Clock::now() - time).count(); }

/// No more exact than a forecast is.
std::string roughly(double seconds) {
  const auto minutes = std::lround(seconds / 60);
  if (seconds < 90) return fmt::format("{} s", 5 * std::max(1L, std::lround(seconds / 5)));
  return minutes < 90 ? fmt::format("{} min", minutes) : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

ProgressWatcher::ProgressWatcher(Report report) : earlier_(std::exchange(watcher, std::move(report))) {}

ProgressWatcher::~ProgressWatcher() { watcher = std::move(earlier_); }

RunProgress::RunProgress() : state_(std::make_shared<State>()), earlier_(std::exchange(current_run, state_)) {}

RunProgress::~RunProgress() { current_run = std::move(earlier_); }

void RunProgress::expect(RunStep step, double seconds) {
  const std::scoped_lock lock(state_->mutex);
  state_->forecast.expect(step, seconds);
}

struct Progress::State {
  std::string label;
  int64_t total = 1;
  RunStep step = RunStep::kOther;
  int64_t done = 0;
  bool on_terminal = isatty(STDERR_FILENO) != 0;
  Clock::time_point started = Clock::now(), reported;
  /// A job by itself is a run of one step.
  std::shared_ptr<RunProgress::State> run = current_run ? current_run : std::make_shared<RunProgress::State>();
  ProgressWatcher::Report report = watcher;
  std::optional<indicators::ProgressBar> bar;

  [[nodiscard]] double share() const { return std::min(static_cast<double>(done) / total, 1.0); }

  void show() {
    const double left = run->forecast.seconds_left(step, share(), seconds_since(started));
    const double spent = seconds_since(run->started);
    run->share = std::max(run->share, std::min(spent / (spent + left), 0.99));
    const std::string status = fmt::format("{:2.0f}%, about {} left", 100 * run->share, roughly(left));
    if (!on_terminal) {
      spdlog::info("{}: {}", label, status);
      return;
    }
    namespace option = indicators::option;
    if (!bar) bar.emplace(option::BarWidth{24}, option::Stream{std::cerr});
    bar->set_option(option::PostfixText{fmt::format("{}: {:.28}", status, label)});
    // At 100 the bar would end its line, and could no longer be erased.
    bar->set_progress(static_cast<size_t>(100 * run->share));
  }
};

Progress::Progress(std::string label, int64_t total, RunStep step)
    : state_(new State{.label = std::move(label), .total = std::max<int64_t>(total, 1), .step = step}) {}

Progress::~Progress() {
  const std::scoped_lock lock(state_->run->mutex);
  state_->run->forecast.finish(state_->step, seconds_since(state_->started));
  if (state_->bar) std::cerr << "\r\033[K" << std::flush;
}

void Progress::advance(int64_t amount) {
  throw_if_interrupted();
  RunProgress::State& run = *state_->run;
  const std::scoped_lock lock(run.mutex);
  state_->done += amount;
  const Clock::time_point now = Clock::now();
  if (state_->report && now - state_->reported >= 100ms) {
    state_->reported = now;
    state_->report(state_->label, state_->share());
  }
  if (now - run.shown < (state_->on_terminal ? 200ms : 10s) || !spdlog::should_log(spdlog::level::info)) return;
  run.shown = now;
  state_->show();
}

}  // namespace sav
