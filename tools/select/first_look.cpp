#include "select/first_look.h"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "command_line.h"
#include "core/files.h"
#include "core/wsl.h"
#include "timeline/media_files.h"

namespace sav {

void name_first_look(Outputs& outputs, bool force) {
  const auto is_taken = [](const fs::path& file) { return fs::exists(fs::symlink_status(file)); };
  outputs.files = {"cut.json", "cut.html"};
  for (int number = 2; !force && std::ranges::any_of(outputs.files, is_taken); ++number)
    outputs.files = {fmt::format("cut-{}.json", number), fmt::format("cut-{}.html", number)};
}

void print_next_steps(const Outputs& outputs) {
  if (!wants_summary()) return;
  const fs::path folder = fs::current_path(), name = outputs.files.front().stem();
  // scripts/run says how it was started.
  const char* const runner = std::getenv("SAV_RUNNER");
  fmt::print(
      R"(
To watch the cut, open {page}
To change it in the browser:  {tool} --edit {name}.json --serve
To make the video:            {tool} --edit {name}.json -o {name}.mp4
For Premiere:                 {tool} --edit {name}.json -o {name}.xml
For Final Cut:                {tool} --edit {name}.json -o {name}.fcpxml
For Resolve:                  {tool} --edit {name}.json --for resolve -o {name}-resolve.fcpxml
)",
      fmt::arg("page",
               file_url(fs::path(to_windows_path(folder).value_or(folder)).append(name.string() + ".html").string())),
      fmt::arg("tool", runner != nullptr ? fmt::format("{} sav-select", runner) : "sav-select"),
      fmt::arg("name", name.string()));
}

}  // namespace sav
