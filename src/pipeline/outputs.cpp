#include "pipeline/outputs.h"

#include <algorithm>
#include <array>
#include <list>
#include <ranges>
#include <set>

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/interrupt.h"
#include "pipeline/render_plan.h"
#include "pipeline/review.h"
#include "timeline/edit_file.h"
#include "timeline/editors.h"
#include "timeline/edl.h"
#include "timeline/fcpxml.h"
#include "timeline/media_files.h"
#include "timeline/mlt.h"
#include "timeline/otio.h"
#include "timeline/xmeml.h"

namespace sav {
namespace {

void write_edl(const Edit& edit, const Dialect& dialect, const fs::path& path, const Stage& stage) {
  const std::vector<std::string> parts = to_edl(edit, dialect);
  for (size_t i = 0; i < parts.size(); ++i) stage(edl_part_path(path, i + 1)).append(parts[i]);
  spdlog::info("{}: an EDL does not state its frame rate; import it at {} fps", path.string(),
               format_frame_rate(edit.rate));
}

void write_mp4(const Edit& edit, const Dialect& /*dialect*/, const fs::path& path, const Stage& stage) {
  render_mp4(render_plan(edit), stage(path).staging_path());
}

void write_json(const Edit& edit, const Dialect& /*dialect*/, const fs::path& path, const Stage& stage) {
  stage(path).append(to_edit_json(edit));
}

std::string to_mlt(const Edit& edit, const Dialect& dialect) {
  return dialect.editor == Editor::kKdenlive ? to_kdenlive(edit, dialect) : to_shotcut(edit, dialect);
}

template <auto ToText>
void write_timeline(const Edit& edit, const Dialect& dialect, const fs::path& path, const Stage& stage) {
  stage(path).append(ToText(edit, dialect));
}

struct Format {
  std::string_view extension;
  void (*write)(const Edit&, const Dialect&, const fs::path&, const Stage&);
  bool is_timeline = true;  ///< Meant for an editing program.
};

constexpr std::array<Format, 9> kFormats{{
    {".fcpxml", write_timeline<to_fcpxml>},
    {".xml", write_timeline<to_xmeml>},
    {".otio", write_timeline<to_otio>},
    {".mlt", write_timeline<to_mlt>},
    {".kdenlive", write_timeline<to_kdenlive>},
    {".edl", write_edl},
    {".json", write_json, false},
    {".mp4", write_mp4, false},
    {".html", write_review, false},
}};

const Format& format_of(const fs::path& path) {
  const auto* const format = std::ranges::find(kFormats, extension_of(path), &Format::extension);
  if (format == kFormats.end()) {
    fail_in(path, "the extension names no output format; use one of {}",
            fmt::join(kFormats | std::views::transform(&Format::extension), ", "));
  }
  return *format;
}

}  // namespace

void require_writable(const fs::path& output, const std::vector<fs::path>& inputs, bool force) {
  // "new/../head.mp4" names no file until "new" has been made.
  const fs::path target = plain_path(output);
  std::error_code absent;
  if (std::ranges::any_of(inputs, [&](const fs::path& input) { return fs::equivalent(input, target, absent); })) {
    fail_in(output, "is also an input, which is never replaced; choose another output");
  }
  if (fs::is_directory(target, absent)) fail_in(output, "is a folder; name a file to write");
  if (fs::is_other(target, absent)) fail_in(output, "is a pipe or a device; name a file to write");
  if (!force && fs::exists(target, absent)) fail_in(output, "already exists; pass --force to replace it");
  fs::path folder = target.parent_path();
  while (!fs::exists(folder, absent)) folder = folder.parent_path();
  if (!fs::is_directory(folder) || access(folder.c_str(), W_OK) != 0) {
    fail_in(output, "cannot write in {}; choose another folder", folder.string());
  }
}

EditOutputs::EditOutputs(Outputs outputs, std::vector<fs::path> inputs, bool force)
    : paths_(std::move(outputs.files)),
      dialect_(std::move(outputs.dialect)),
      inputs_(std::move(inputs)),
      force_(force) {
  std::set<fs::path> seen;
  std::erase_if(paths_,
                [&](const fs::path& path) { return !seen.insert(fs::absolute(path).lexically_normal()).second; });
  for (const fs::path& path : paths_) {
    if (format_of(path).is_timeline && dialect_.editor) require_readable_by(*dialect_.editor, path);
    require_writable(path, inputs_, force_);
  }
}

std::vector<fs::path> EditOutputs::write(const Edit& edit) const {
  warn_of_unused_maps(edit.shoot, dialect_.path_maps);
  std::list<StagedFile> staged;
  const Stage stage = [&](const fs::path& path) -> StagedFile& {
    require_writable(path, inputs_, force_);
    return staged.emplace_back(path);
  };
  for (const fs::path& path : paths_) format_of(path).write(edit, dialect_, path, stage);
  throw_if_interrupted();

  commit_all(staged);
  std::vector<fs::path> written(staged.size());
  std::ranges::transform(staged, written.begin(), &StagedFile::destination);
  return written;
}

}  // namespace sav
