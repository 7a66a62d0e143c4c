#include "timeline/formats.h"

#include <algorithm>

#include "core/fail.h"
#include "core/files.h"
#include "timeline/editors.h"
#include "timeline/exporters/edl.h"
#include "timeline/exporters/fcpxml.h"
#include "timeline/exporters/mlt.h"
#include "timeline/exporters/otio.h"
#include "timeline/exporters/xmeml.h"

namespace sav {
namespace {

template <auto ToText>
std::vector<TimelineFile> one_file(const Edit& edit, const Dialect& dialect, const fs::path& path) {
  return {{path, ToText(edit, dialect)}};
}

}  // namespace

std::span<const TimelineFormat> timeline_formats() {
  using enum Editor;
  static const std::vector<TimelineFormat> formats{
      {".fcpxml", "FCPXML", {kResolve, kFinalCut}, one_file<to_fcpxml>},
      {".xml", "FCP7 XML", {kPremiere, kResolve}, one_file<to_xmeml>},
      {".otio", "OpenTimelineIO", {kPremiere, kResolve, kKdenlive}, one_file<to_otio>},
      {".mlt", "MLT", {kKdenlive, kShotcut}, one_file<to_mlt>},
      {".kdenlive", "Kdenlive", {kKdenlive}, one_file<to_kdenlive>},
      {".edl", "CMX3600 EDL", {kPremiere, kResolve}, to_edl_files, earlier_edl_parts},
  };
  return formats;
}

const TimelineFormat* find_timeline_format(const fs::path& path) {
  const std::span formats = timeline_formats();
  const auto format = std::ranges::find(formats, extension_of(path), &TimelineFormat::extension);
  return format == formats.end() ? nullptr : &*format;
}

void require_readable_by(Editor editor, const fs::path& path) {
  const TimelineFormat* const format = find_timeline_format(path);
  if (format != nullptr && std::ranges::count(format->read_by, editor) > 0) return;
  fail_in(path, "{} does not read {} files; write {} instead", editor_info(editor).name, extension_of(path),
          fs::path(path).replace_extension(editor_info(editor).best_extension).string());
}

}  // namespace sav
