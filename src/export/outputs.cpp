#include "export/outputs.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <map>
#include <ranges>
#include <set>

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/file_kinds.h"
#include "core/interrupt.h"
#include "core/text.h"
#include "export/captions.h"
#include "export/render_plan.h"
#include "export/review.h"
#include "media/probe/probe.h"
#include "narration/narration.h"
#include "timeline/edit_file/edit_file.h"
#include "timeline/formats.h"
#include "timeline/media_files.h"
#include "timeline/shot_clock.h"

namespace sav {
namespace {

/// What is written for people, and not for an editing program.
struct OwnFormat {
  std::string_view extension;
  void (*write)(const Edit&, const Outputs&, const fs::path&, const Stage&);
};

void write_json(const Edit& edit, const Outputs& /*outputs*/, const fs::path& path, const Stage& stage) {
  stage(path).append(to_edit_json(edit));
}

template <auto ToText>
void write_captions(const Edit& edit, const Outputs& /*outputs*/, const fs::path& path, const Stage& stage) {
  const std::vector<Subtitle> captions = captions_of(edit);
  if (captions.empty())
    fail_in(path, "the edit has no words to caption; give `narration.file`, or leave this output out");
  stage(path).append(ToText(captions));
}

void write_chapters(const Edit& edit, const Outputs& /*outputs*/, const fs::path& path, const Stage& stage) {
  if (finished_chapters(edit).empty())
    fail_in(path, "the edit has no words to make chapters of; give `narration.file`, or leave this output out");
  stage(path).append(to_chapter_list(edit));
}

void write_mp4(const Edit& edit, const Outputs& outputs, const fs::path& path, const Stage& stage) {
  RenderPlan plan = render_plan(edit);
  plan.loudness = outputs.loudness;
  render_mp4(plan, stage(path).staging_path());
}

void write_page(const Edit& edit, const Outputs& outputs, const fs::path& path, const Stage& stage) {
  write_review(edit, outputs.dialect, path, stage);
}

constexpr std::string_view kChapterList = ".chapters.txt";

/// In the order of writing: the slow ones come last, since the others may yet be refused.
constexpr std::array<OwnFormat, 6> kOwnFormats{{{".json", write_json},
                                                {".srt", write_captions<to_srt_captions>},
                                                {".vtt", write_captions<to_vtt_captions>},
                                                {kChapterList, write_chapters},
                                                {".mp4", write_mp4},
                                                {".html", write_page}}};

/// A bare "chapters.txt" counts too.
bool is_named(const fs::path& path, std::string_view extension) {
  return ("." + to_lower(path.filename().string())).ends_with(extension);
}

const OwnFormat& own_format_of(const fs::path& path) {
  for (const OwnFormat& format : kOwnFormats) {
    if (format.extension == kChapterList ? is_named(path, kChapterList) : format.extension == extension_of(path))
      return format;
  }
  fail_in(path, "the extension names no output format; use one of {}, {}",
          fmt::join(timeline_formats() | std::views::transform(&TimelineFormat::extension), ", "),
          fmt::join(kOwnFormats | std::views::transform(&OwnFormat::extension), ", "));
}

/// The further files that an earlier run wrote for this output.
std::vector<fs::path> earlier_parts(const fs::path& path) {
  const TimelineFormat* const format = find_timeline_format(path);
  return format != nullptr ? format->earlier_parts(path) : std::vector<fs::path>();
}

/// Whether `file` is an FCP7 timeline, and not the XML that a camera writes. Such a look does not make it an input.
bool is_xmeml(const fs::path& file) {
  std::string head(512, '\0');
  if (std::error_code absent; fs::is_regular_file(file, absent))
    std::ifstream(file).read(head.data(), std::ssize(head));
  return head.find("<xmeml") != std::string::npos;
}

/// Only those that have the extension of an output matter: videos, and the XML and SRT that cameras write beside them.
void add_camera_files(const fs::path& folder, std::vector<fs::path>& files, std::set<fs::path>& seen) {
  std::error_code unreadable;
  if (!seen.insert(fs::canonical(folder, unreadable)).second) return;  // Links can lead in a circle.
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    const fs::path& path = entry.path();
    if (entry.is_directory(unreadable)) {
      if (path.filename() != kProxyFolder) add_camera_files(path, files, seen);
    } else if (extension_of(path) == ".mp4" || (extension_of(path) == ".srt" && !holds_narration(path)) ||
               (extension_of(path) == ".xml" && !is_xmeml(path))) {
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
  if (const double lufs = outputs.loudness.value_or(-14); std::isnan(lufs) || lufs < -50 || lufs > -5) {
    fail("`loudness` {} is out of range; use -50 to -5 LUFS, as in -16", lufs);
  }
  inputs = with_camera_files(std::move(inputs));
  files_.protect(inputs);
  std::set<fs::path> places;
  for (const fs::path& path : outputs.files) {
    if (find_timeline_format(path) == nullptr) {
      own_format_of(path);
    } else if (outputs.dialect.editor) {
      require_readable_by(*outputs.dialect.editor, path);
    }
    if (!places.insert(real_place(path)).second) continue;
    const fs::path& direct = paths_.emplace_back(direct_path(path));
    if (extension_of(direct) == ".mp4" && is_stray_render(direct, inputs)) files_.exempt(direct);
    files_.reserve(direct);
  }
  for (const fs::path& path : paths_) {
    if (force) break;
    for (const fs::path& part : earlier_parts(path)) files_.reserve(part);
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
        "{} differs from the new transcript and is left as it is; pass it as `narration.file` to use it, or remove it",
        path.string());
  }
}

std::vector<fs::path> EditOutputs::write(const Edit& edit, const Outputs& outputs) {
  Dialect dialect = outputs.dialect;
  warn_of_unused_maps(edit.shoot, dialect.path_maps);
  dialect.path_maps = with_windows_maps(edit.shoot, dialect.path_maps);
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
  // Timelines come first, since they take no time and may yet be refused.
  for (index = 0; index < paths_.size(); ++index) {
    const TimelineFormat* const format = find_timeline_format(paths_[index]);
    if (format == nullptr) continue;
    for (const TimelineFile& file : format->write(edit, dialect, paths_[index])) stage(file.path).append(file.text);
  }
  for (const OwnFormat& format : kOwnFormats) {
    for (index = 0; index < paths_.size(); ++index) {
      const fs::path& path = paths_[index];
      if (find_timeline_format(path) == nullptr && &own_format_of(path) == &format)
        format.write(edit, outputs, path, stage);
    }
  }
  for (const fs::path& path : paths_) {
    for (const fs::path& part : earlier_parts(path)) {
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

bool lists_chapters(const Outputs& outputs) {
  return std::ranges::any_of(outputs.files, [](const fs::path& path) { return is_named(path, kChapterList); });
}

MediaUse media_use(const Outputs& outputs) {
  const auto plays = [](const fs::path& path) { return extension_of(path) == ".mp4" || extension_of(path) == ".html"; };
  return std::ranges::any_of(outputs.files, plays) ? MediaUse::kRender : MediaUse::kName;
}

}  // namespace sav
