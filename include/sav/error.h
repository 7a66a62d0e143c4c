#pragma once

#include <stdexcept>

namespace sav {

/// Bad usage or input. The message names the file or value, the cause and the remedy, and an option by its field,
/// as in `min_shot`. The tools exit with 2.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A fault outside the input, such as a full disk or a server that does not answer. The tools exit with 1.
class SystemError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace sav
