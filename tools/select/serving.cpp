#include "select/serving.h"

#include <algorithm>
#include <cstdio>
#include <regex>

#include "commands/serve/serve.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/platform.h"
#include "flag_names.h"
#include "timeline/edit_file/edit_file.h"

namespace sav {
namespace {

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
    open_in_browser(one_time_url);
  };
  serve_edit(edit, {file, options.outputs, options.run, in_pages_words, on_ready});
}

}  // namespace sav
