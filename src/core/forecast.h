#pragma once

#include <cstdint>
#include <map>

namespace sav {

/// The long steps of making an edit.
enum class RunStep : uint8_t { kOther, kPictures, kSpeech, kRender, kProxies };

/// Works out how long a run has left. Each step's time is guessed for a reference machine, and the guesses are scaled
/// by how fast this machine has been so far. All times are in seconds.
class Forecast {
 public:
  /// Replaces the guess for a step to come. Zero says that it will not run.
  void expect(RunStep step, double seconds) { expected_[step] = seconds; }

  /// For the whole run, when `share` of `step` has taken `spent`.
  [[nodiscard]] double seconds_left(RunStep step, double share, double spent) const;

  void finish(RunStep step, double spent);

 private:
  std::map<RunStep, double> expected_;
  double guessed_ = 0, spent_ = 0;  ///< Of the finished steps.
};

}  // namespace sav
