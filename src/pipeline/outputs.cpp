#include "pipeline/outputs.h"

#include <algorithm>
#include <array>
#include <functional>
#include <list>
#include <ranges>
#include <set>

#include <fmt/ranges.h>
#include <unistd.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/interrupt.h"
#include "media/render.h"
#include "timeline/edit_file.h"
#include "timeline/edl.h"
#include "timeline/events.h"
#include "timeline/otio.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

/// Begins an output file.
using Stage = std::function<StagedFile&(const fs::path&)>;

/// cut.edl, cut.2.edl, cut.3.edl.
void write_edl(const Edit& edit, const fs::path& path, const Stage& stage) {
  const std::vector<std::string> parts = to_edl(edit);
  for (size_t i = 0; i < parts.size(); ++i) {
    const std::string extension = fmt::format(".{}{}", i + 1, path.extension().string());
    stage(i == 0 ? path : fs::path(path).replace_extension(extension)).append(parts[i]);
  }
}

void write_mp4(const Edit& edit, const fs::path& path, const Stage& stage) {
  const auto pieces = [&](const std::vector<Event>& events) {
    std::vector<RenderPiece> result;
    result.reserve(events.size());
    for (const Event& event : events) {
      result.push_back({event.clip->media, edit.rate.time_of(event.source_begin), event.finished});
    }
    return result;
  };
  const bool has_timecode = edit.start_frame != 0 || edit.drop_frame;
  render_mp4({.rate = edit.rate,
              .size = {edit.width, edit.height},
              .picture = pieces(picture_events(edit)),
              .sound = pieces(sound_events(edit)),
              .start_timecode = has_timecode ? format_timecode(edit.start_frame, edit.rate, edit.drop_frame) : ""},
             stage(path).staging_path());
}

template <auto ToText>
void write_text(const Edit& edit, const fs::path& path, const Stage& stage) {
  stage(path).append(ToText(edit));
}

struct Format {
  std::string_view extension;
  void (*write)(const Edit&, const fs::path&, const Stage&);
};

constexpr std::array<Format, 4> kFormats{{
    {".edl", write_edl},
    {".otio", write_text<to_otio>},
    {".json", write_text<to_edit_json>},
    {".mp4", write_mp4},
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
  std::error_code absent;
  if (std::ranges::any_of(inputs, [&](const fs::path& input) { return fs::equivalent(input, output, absent); })) {
    fail_in(output, "is also an input, which is never replaced; choose another output");
  }
  if (fs::is_directory(output, absent)) fail_in(output, "is a folder; name a file to write");
  if (!force && fs::exists(output, absent)) fail_in(output, "already exists; pass --force to replace it");
  fs::path folder = fs::absolute(output).parent_path();
  while (!fs::exists(folder, absent)) folder = folder.parent_path();
  if (!fs::is_directory(folder) || access(folder.c_str(), W_OK) != 0) {
    fail_in(output, "cannot write in {}; choose another folder", folder.string());
  }
}

EditOutputs::EditOutputs(std::vector<fs::path> paths, std::vector<fs::path> inputs, bool force)
    : paths_(std::move(paths)), inputs_(std::move(inputs)), force_(force) {
  std::set<fs::path> seen;
  std::erase_if(paths_,
                [&](const fs::path& path) { return !seen.insert(fs::absolute(path).lexically_normal()).second; });
  for (const fs::path& path : paths_) {
    format_of(path);
    require_writable(path, inputs_, force_);
  }
}

std::vector<fs::path> EditOutputs::write(const Edit& edit) const {
  std::list<StagedFile> staged;
  const Stage stage = [&](const fs::path& path) -> StagedFile& {
    require_writable(path, inputs_, force_);
    return staged.emplace_back(path);
  };
  for (const fs::path& path : paths_) format_of(path).write(edit, path, stage);
  throw_if_interrupted();

  std::vector<fs::path> written;
  for (StagedFile& file : staged) {
    file.commit();
    written.push_back(file.destination());
  }
  return written;
}

}  // namespace sav
