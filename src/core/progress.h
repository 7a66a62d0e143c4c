#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "core/forecast.h"

namespace sav {

/// Shows how far a long job is: a bar on a terminal, a line every ten seconds in a log, nothing when logging is quiet.
class Progress {
 public:
  Progress(std::string label, int64_t total, RunStep step = RunStep::kOther);
  ~Progress();

  /// Safe from any thread. Throws Interrupted after Ctrl-C.
  void advance(int64_t amount = 1);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// While it lives, each Progress that this thread begins shows the share and the time left of the whole run.
class RunProgress {
 public:
  RunProgress();
  ~RunProgress();
  RunProgress(const RunProgress&) = delete;
  RunProgress& operator=(const RunProgress&) = delete;

  /// As Forecast::expect().
  void expect(RunStep step, double seconds);

  struct State;

 private:
  std::shared_ptr<State> state_, earlier_;
};

/// While it lives, each Progress that this thread begins also reports here, a few times a second and from any thread.
class ProgressWatcher {
 public:
  /// `share` is from 0 to 1. What it throws ends the job.
  using Report = std::function<void(const std::string& label, double share)>;

  explicit ProgressWatcher(Report report);
  ~ProgressWatcher();
  ProgressWatcher(const ProgressWatcher&) = delete;
  ProgressWatcher& operator=(const ProgressWatcher&) = delete;

 private:
  Report earlier_;
};

}  // namespace sav
