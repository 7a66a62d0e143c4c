// print_showings EDIT.json TIMELINE: the camera and the shoot's seconds of each showing, one to a line.

#include <cstdio>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "sav/error.h"
#include "timeline/edit_file/edit_file.h"
#include "timeline/importers/read_showings.h"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  try {
    spdlog::set_level(spdlog::level::off);
    const sav::Edit edit = sav::read_edit_json(argv[1]);
    for (const auto& [camera, span] : sav::read_showings(argv[2], edit.shoot, edit.rate)) {
      fmt::print("{} {:.4f} {:.4f}\n", camera, sav::to_seconds(span.begin), sav::to_seconds(span.end));
    }
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return dynamic_cast<const sav::Error*>(&error) ? 2 : 1;
  }
}
