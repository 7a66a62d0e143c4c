#include "commands/select/begin_edit.h"

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "director/director.h"
#include "nn/values.h"
#include "timeline/edit_format.h"
#include "timeline/frame_grid.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

/// By camera: whether it is dark for most of the time, as with its cap on.
std::vector<bool> black_cameras(const AnalyzedShoot& analyzed) {
  constexpr double kBlack = 0.03;
  std::vector<bool> black;
  for (const std::vector<FrameFeatures>& clips : analyzed.frames) {
    int64_t balance = 0;
    for (const FrameFeatures& clip : clips) {
      for (const float brightness : to_values(clip.brightness)) balance += brightness < kBlack ? 1 : -1;
    }
    black.push_back(balance > 0);
  }
  return black;
}

/// An edit without shots, in `format` unless the options say otherwise.
Edit blank_edit(const Shoot& shoot, const EditFormat& format, const SelectOptions& options) {
  const VideoInfo& video = *format.video;
  Edit edit{.title = options.outputs.files.empty() ? "edit" : options.outputs.files.front().stem().string(),
            .shoot = shoot,
            .rate = options.rate.value_or(format.rate),
            .width = video.width,
            .height = video.height};
  if (!options.start_timecode.empty()) {
    const std::optional<StartTimecode> start = parse_timecode(options.start_timecode, edit.rate);
    if (!start) {
      fail("`start_timecode` {} is no timecode at {} fps; write 01:00:00:00, or 01:00:00;00 for drop-frame",
           options.start_timecode, format_frame_rate(edit.rate));
    }
    edit.start_frame = start->frame;
    edit.drop_frame = start->drop_frame;
  } else if (video.timecode && (edit.rate == FrameRate{30000, 1001} || edit.rate == FrameRate{60000, 1001})) {
    // A phone may use drop-frame timecode at exactly 30 fps, but a timeline cannot.
    edit.drop_frame = relabel(*video.timecode, video.rate, edit.rate).drop_frame;
  }
  return edit;
}

}  // namespace

Edit begin_edit(AnalyzedShoot& analyzed, const SelectOptions& options) {
  const EditFormat format = default_edit_format(analyzed.shoot, black_cameras(analyzed));
  align_sound_to_frames(analyzed.shoot, options.rate.value_or(format.rate));
  Edit edit = blank_edit(analyzed.shoot, format, options);
  if (!options.rate) {
    spdlog::info("The edit takes its {} from {}", edit.rate == format.video->rate ? "rate and size" : "size",
                 format.camera->name);
  }
  return edit;
}

FrameSpan range_of(const Shoot& shoot, FrameRate rate, const SelectOptions& options) {
  return options.common_span ? common_frames(shoot, rate) : editable_frames(shoot, rate);
}

void check_edit_options(const Shoot& shoot, bool roles_are_known, const SelectOptions& options) {
  const FrameRate rate = blank_edit(shoot, default_edit_format(shoot), options).rate;
  EditRequest request{rate, {range_of(shoot, rate, options)}, options.rules};
  if (!roles_are_known) request.rules.wide_opening = request.rules.wide_ending = {};
  check_rules(shoot, request);
}

}  // namespace sav
