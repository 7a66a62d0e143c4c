#include "commands/select/begin_edit.h"

#include <spdlog/spdlog.h>

#include "commands/select/framer.h"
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
  apply_framing_options(options.framing, format, edit);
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
  analyzed.shoot = edit.shoot;
  if (!options.rate && !options.framing.size) {
    spdlog::info("The edit takes its {} from {}", edit.rate == format.video->rate ? "rate and size" : "size",
                 format.camera->name);
  }
  return edit;
}

Trimming begin_trimming(const Edit& edit, const SelectOptions& options) {
  const FrameSpan range =
      options.common_span ? common_frames(edit.shoot, edit.rate) : editable_frames(edit.shoot, edit.rate);
  const FrameSet footage = Coverage(edit.shoot, edit.rate, {range}).stretches;
  return {edit, footage, footage, options.story, options.rules.pins};
}

void check_edit_options(const Shoot& shoot, bool roles_are_known, const SelectOptions& options) {
  Edit edit = blank_edit(shoot, default_edit_format(shoot), options);
  const Trimming trimming = begin_trimming(edit, options);
  trimming.store(edit);
  EditRequest request{edit.rate, trimming.kept(), options.rules};
  // Punch-ins may yet give a long shot somewhere to cut to.
  if (options.framing.punch_in) request.rules.max_shot.reset();
  if (!roles_are_known) request.rules.wide_opening = request.rules.wide_ending = {};
  check_rules(shoot, request);
}

}  // namespace sav
