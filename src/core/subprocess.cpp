#include "core/subprocess.h"

#include <algorithm>
#include <array>
#include <cerrno>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): macOS declares it in no header.

namespace sav {
namespace {

/// Its standard output goes to the descriptor `output`, and nowhere if that is negative.
std::optional<pid_t> spawn(std::vector<std::string>& command, int output, short flags) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
  if (output >= 0) posix_spawn_file_actions_adddup2(&streams, output, STDOUT_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, flags);
  pid_t child = 0;
  const int cause = posix_spawnp(&child, command.front().c_str(), &streams, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
  return cause == 0 ? std::optional(child) : std::nullopt;
}

}  // namespace

std::optional<std::string> output_of(std::vector<std::string> command) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return std::nullopt;
  const std::optional<pid_t> child = spawn(command, ends[1], 0);
  close(ends[1]);
  std::string output;
  std::array<char, 4096> block{};
  for (ssize_t count = 0; (count = read(ends[0], block.data(), block.size())) != 0;) {
    if (count > 0) output.append(block.data(), count);
    if (count < 0 && errno != EINTR) break;
  }
  close(ends[0]);
  int status = 0;
  if (!child || waitpid(*child, &status, 0) < 0 || status != 0) return std::nullopt;
  return output;
}

void start_detached(std::vector<std::string> command) { spawn(command, -1, POSIX_SPAWN_SETSID); }

}  // namespace sav
