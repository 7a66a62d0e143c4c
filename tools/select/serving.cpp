#include "select/serving.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <regex>

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include "commands/serve/serve.h"
#include "core/fail.h"
#include "core/files.h"
#include "flag_names.h"
#include "timeline/edit_file/edit_file.h"

namespace sav {
namespace {

/// Without a desktop, xdg-open would start a text browser in the terminal. If this fails, the address is still printed.
void open_browser(std::string url) {
  if (std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr) return;
  std::string program = "xdg-open";
  const std::array<char*, 3> arguments{program.data(), url.data(), nullptr};
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
  // In a session of its own, the browser outlasts Ctrl-C.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  posix_spawnp(nullptr, program.c_str(), &streams, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
}

std::string in_pages_words(const std::string& message) {
  return with_flags(std::regex_replace(message, std::regex("`keep`"), "Length"));
}

/// Undo in the page could not bring back what the command line's options took from the file.
void require_unchanged(const fs::path& file, const Edit& edit) {
  const Edit stored = parse_edit_json(read_text(file), file);
  if (stored.shots == edit.shots && stored.held == edit.held && stored.width == edit.width &&
      stored.height == edit.height &&
      std::ranges::equal(stored.shoot.cameras, edit.shoot.cameras, {}, &Camera::rotation, &Camera::rotation))
    return;
  fail_in(file, "the other options change this edit; name a file for the new version, as in -o new.json");
}

}  // namespace

fs::path choose_served_file(const fs::path& edit_file, SelectOptions& options) {
  std::vector<fs::path>& files = options.outputs.files;
  auto json = std::ranges::find(files, ".json", extension_of);
  if (json == files.end()) {
    if (!edit_file.empty()) return edit_file;
    json = files.insert(json, files.empty() ? "cut.json" : fs::path(files.front()).replace_extension(".json"));
  }
  if (std::error_code absent; !options.run.force && fs::exists(*json, absent))
    fail_in(*json, "already exists; go on with it by --edit {} --serve, or name another file with -o", json->string());
  return *json;
}

void serve_in_browser(const fs::path& file, const Edit& edit, const SelectOptions& options) {
  if (std::ranges::count(options.outputs.files, file) == 0) require_unchanged(file, edit);
  const auto on_ready = [&](const std::string& url, const std::string& one_time_url) {
    fmt::print("The review page is at {}\nIt saves to {} as you work. Press Ctrl-C when you have finished.\n", url,
               file.string());
    std::fflush(stdout);
    open_browser(one_time_url);
  };
  serve_edit(edit, {file, options.outputs, options.run, in_pages_words, on_ready});
}

}  // namespace sav
