#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace sav {

/// Shows how far a long job is: a bar on a terminal, a line every ten seconds in a log, nothing when logging is quiet.
class Progress {
 public:
  Progress(std::string label, int64_t total);
  ~Progress();

  /// Safe from any thread. Throws Interrupted after Ctrl-C.
  void advance(int64_t amount = 1);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sav
