#include "pipeline/outputs.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>
#include <map>
#include <ranges>
#include <set>

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/file_kinds.h"
#include "core/interrupt.h"
#include "media/probe.h"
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

/// They hold an EDL's title, and the root tag of an XML file.
constexpr int kHeadBytes = 512;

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

/// Whether the first bytes of `file` hold `text`. Such a look does not make it an input.
bool head_holds(const fs::path& file, std::string_view text) {
  std::string head(kHeadBytes, '\0');
  if (std::error_code absent; fs::is_regular_file(file, absent)) std::ifstream(file).read(head.data(), kHeadBytes);
  return head.find(text) != std::string::npos;
}

/// The further parts that an earlier run left of the EDL at `path`. Their titles tell them from a user's own cut.2.edl.
std::vector<fs::path> earlier_edl_parts(const fs::path& path) {
  std::vector<fs::path> parts;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(path).parent_path(), absent)) {
    const std::string suffix = entry.path().stem().extension();
    size_t number = 0;
    if (!suffix.empty()) std::from_chars(suffix.data() + 1, suffix.data() + suffix.size(), number);
    const fs::path part = edl_part_path(path, number);
    if (number < 2 || part.filename() != entry.path().filename()) continue;
    if (head_holds(part, fmt::format(" (part {} of ", number))) parts.push_back(part);
  }
  return parts;
}

/// Only those that have the extension of an output matter: videos, and the XML that cameras write beside them.
void add_camera_files(const fs::path& folder, std::vector<fs::path>& files, std::set<fs::path>& seen) {
  std::error_code unreadable;
  if (!seen.insert(fs::canonical(folder, unreadable)).second) return;  // Links can lead in a circle.
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    const fs::path& path = entry.path();
    if (entry.is_directory(unreadable)) {
      if (path.filename() != kProxyFolder) add_camera_files(path, files, seen);
    } else if (extension_of(path) == ".mp4" || (extension_of(path) == ".xml" && !head_holds(path, "<xmeml"))) {
      files.push_back(path);
    }
  }
}

std::vector<fs::path> with_camera_files(std::vector<fs::path> inputs) {
  std::set<fs::path> seen;
  for (const fs::path& input : std::vector(inputs)) {
    if (std::error_code absent; fs::is_directory(input, absent)) add_camera_files(input, inputs, seen);
  }
  return inputs;
}

/// Whether `output` is a render of ours that a wildcard or a card's folder caught along with other footage.
bool is_stray_render(const fs::path& output, const std::vector<fs::path>& inputs) {
  std::error_code absent;
  const auto is_it = [&](const fs::path& input) { return fs::equivalent(input, output, absent); };
  const auto is_other_video = [&](const fs::path& input) { return is_video_file(input) && !is_it(input); };
  if (std::ranges::none_of(inputs, is_it) || std::ranges::none_of(inputs, is_other_video)) return false;
  try {
    return probe_file(output).is_own_render;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

EditOutputs::EditOutputs(const Outputs& outputs, std::vector<fs::path> inputs, bool force)
    : files_({}, force, OutputSet::Writes::kVideoToo) {
  inputs = with_camera_files(std::move(inputs));
  files_.protect(inputs);
  std::set<fs::path> places;
  for (const fs::path& path : outputs.files) {
    if (format_of(path).is_timeline && outputs.dialect.editor) require_readable_by(*outputs.dialect.editor, path);
    if (!places.insert(real_place(path)).second) continue;
    const fs::path& direct = paths_.emplace_back(direct_path(path));
    if (extension_of(direct) == ".mp4" && is_stray_render(direct, inputs)) files_.exempt(direct);
    files_.reserve(direct);
  }
  for (const fs::path& path : paths_) {
    if (force || extension_of(path) != ".edl") continue;
    for (const fs::path& part : earlier_edl_parts(path)) files_.reserve(part);
  }
}

void EditOutputs::add_transcript(const std::string& srt) {
  if (paths_.empty()) return;
  const fs::path path = fs::path(paths_.front()).replace_extension(".narration.srt");
  std::error_code absent;
  if (!fs::exists(path, absent)) {
    files_.stage(path, IfExists::kKeep).append(srt);
  } else if (fs::file_size(path, absent) != srt.size() || MappedFile(path).bytes() != srt) {
    spdlog::warn(
        "{} differs from the new transcript and is left as it is; pass it as --narration to use it, or remove it",
        path.string());
  }
}

std::vector<fs::path> EditOutputs::write(const Edit& edit, const Dialect& dialect) {
  warn_of_unused_maps(edit.shoot, dialect.path_maps);
  for (const MediaInfo* media : files_of(edit.shoot)) files_.protect({media->path});
  files_.check();
  std::map<fs::path, size_t> owners;  // Of each staged file, an index into `paths_`.
  size_t index = 0;
  const Stage stage = [&](const fs::path& path) -> StagedFile& {
    owners[real_place(path)] = index;
    // A proxy is named after its content.
    const bool is_proxy = path.parent_path().filename() == kProxyFolder;
    return files_.stage(path, is_proxy ? std::optional(IfExists::kShared) : std::nullopt);
  };
  // A timeline takes no time, and may yet be refused.
  for (const bool timelines : {true, false}) {
    for (index = 0; index < paths_.size(); ++index) {
      const Format& format = format_of(paths_[index]);
      if (format.is_timeline == timelines) format.write(edit, dialect, paths_[index], stage);
    }
  }
  for (const fs::path& path : paths_) {
    if (extension_of(path) != ".edl") continue;
    for (const fs::path& part : earlier_edl_parts(path)) {
      if (!owners.contains(real_place(part))) files_.remove(part);
    }
  }
  throw_if_interrupted();
  std::vector<fs::path> written = files_.commit();
  std::ranges::stable_sort(written, {}, [&](const fs::path& path) {
    const auto owner = owners.find(real_place(path));
    return owner == owners.end() ? paths_.size() : owner->second;
  });
  return written;
}

MediaUse media_use(const Outputs& outputs) {
  const auto plays = [](const fs::path& path) { return extension_of(path) == ".mp4" || extension_of(path) == ".html"; };
  return std::ranges::any_of(outputs.files, plays) ? MediaUse::kRender : MediaUse::kName;
}

}  // namespace sav
