#include "commands/serve/exports.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "commands/select/story_planner.h"
#include "core/fail.h"
#include "export/outputs.h"

namespace sav {
namespace {

struct ExportFormat {
  std::string_view name, extension;
  std::optional<Editor> editor;
};

constexpr std::array<ExportFormat, 11> kExportFormats{{{"Video (MP4)", ".mp4"},
                                                       {"Final Cut Pro (FCPXML)", ".fcpxml", Editor::kFinalCut},
                                                       {"DaVinci Resolve (FCPXML)", ".fcpxml", Editor::kResolve},
                                                       {"Premiere Pro (XML)", ".xml", Editor::kPremiere},
                                                       {"Kdenlive", ".kdenlive"},
                                                       {"Shotcut (MLT)", ".mlt"},
                                                       {"OpenTimelineIO", ".otio"},
                                                       {"EDL", ".edl"},
                                                       {"Captions (SRT)", ".srt"},
                                                       {"Captions (WebVTT)", ".vtt"},
                                                       {"Chapters for YouTube", ".chapters.txt"}}};

fs::path free_path(const fs::path& edit_file, std::string_view extension) {
  for (int number = 1;; ++number) {
    const std::string suffix = number == 1 ? "" : fmt::format(" ({})", number);
    fs::path path = edit_file.parent_path() / fmt::format("{}{}{}", edit_file.stem().string(), suffix, extension);
    if (!fs::exists(fs::symlink_status(path))) return path;
  }
}

}  // namespace

std::vector<std::string> export_names() {
  const auto names = kExportFormats | std::views::transform([](const auto& each) { return std::string(each.name); });
  return {names.begin(), names.end()};
}

std::vector<fs::path> export_beside(const fs::path& edit_file, Edit edit, std::string_view name, Outputs outputs) {
  const auto* const format = std::ranges::find(kExportFormats, name, &ExportFormat::name);
  if (format == kExportFormats.end()) fail("there is no export called \"{}\"; choose one from the list", name);
  outputs.files = {free_path(edit_file, format->extension)};
  outputs.dialect.editor = format->editor;
  if (lists_chapters(outputs)) add_chapters(edit, rate_sentences(edit.transcript, {}), outputs);
  return EditOutputs(outputs, {edit_file}, /*force=*/false).write(edit, outputs);
}

}  // namespace sav
