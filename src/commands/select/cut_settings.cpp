#include "commands/select/cut_settings.h"

#include <algorithm>

#include "commands/select/story_planner.h"
#include "core/fail.h"
#include "core/files.h"
#include "timeline/camera_names.h"

namespace sav {
namespace {

void require_model(const fs::path& folder, std::string_view key) {
  if (std::error_code absent; folder.empty() || fs::exists(folder, absent)) return;
  fail_in(folder,
          R"(the edit was cut with this model, which is gone; name it with `{0}`, or delete "{0}" from its "settings")",
          key);
}

/// As the director reads it: a range from the clock's zero includes what was filmed before that.
FrameSet footage_in(const CameraRange& range, const FrameSet& footage, FrameRate rate) {
  FrameSpan frames = rate.nearest_frames(range.span);
  if (range.span.begin == Time{0}) frames.begin = footage.front().begin;
  return intersection_of({frames}, footage);
}

}  // namespace

void add_settings(const SelectOptions& options, Edit& edit) {
  CutSettings& settings = edit.settings;
  if (!options.model.empty()) settings.model = plain_path(options.model);
  if (!options.highlight_model.empty()) settings.highlight_model = plain_path(options.highlight_model);
  if (options.story.tighten) settings.long_pause = kLongPause;
  if (options.keep) settings.length = options.keep->length.value_or(edit.rate.time_of(edit.frame_count()));
  settings.punch_in = settings.punch_in || options.framing.punch_in;
  settings.fill_frame = settings.fill_frame || options.framing.size;

  const Rules& given = options.rules;
  Rules& rules = settings.rules;
  for (Time Rules::* const length : {&Rules::min_shot, &Rules::wide_opening, &Rules::wide_ending}) {
    if (given.*length != Time{}) rules.*length = given.*length;
  }
  if (given.max_shot) rules.max_shot = given.max_shot;
  if (given.close_up_bias != 0) rules.close_up_bias = given.close_up_bias;
  for (const CameraRange& ban : given.bans) {
    if (std::ranges::count(rules.bans, ban) == 0) rules.bans.push_back(ban);
  }
  // Of two limits that contradict each other, the new one stands.
  if (rules.max_shot && rules.min_shot > *rules.max_shot) {
    if (given.max_shot) {
      rules.min_shot = *given.max_shot / 2;
    } else {
      rules.max_shot.reset();
    }
  }
}

SelectOptions with_models_of(const CutSettings& settings, SelectOptions options) {
  if (options.model.empty()) require_model(options.model = settings.model, "model");
  if (options.keep && options.highlight_model.empty())
    require_model(options.highlight_model = settings.highlight_model, "highlight_model");
  return options;
}

std::vector<CameraRange> standing_bans(const Edit& edit, const std::vector<CameraRange>& pins) {
  const FrameSet footage = revisable_frames(edit);
  std::vector<std::vector<FrameSpan>> wanted(edit.shoot.cameras.size());
  for (const Shot& shot : edit.shots) wanted[shot.camera].push_back(shot.shoot);
  for (const CameraRange& pin : pins) {
    std::vector<FrameSpan>& spans = wanted[find_camera(edit.shoot, pin.camera, "`pins`")];
    spans = union_of(std::move(spans), footage_in(pin, footage, edit.rate));
  }
  std::vector<CameraRange> bans;
  for (const CameraRange& ban : edit.settings.rules.bans) {
    const FrameSet shown = union_of(wanted[find_camera(edit.shoot, ban.camera, "a ban in the edit's settings")]);
    for (FrameSpan part : without(footage_in(ban, footage, edit.rate), shown)) {
      if (part.begin <= 0) part.begin = part.begin == footage.front().begin ? 0 : 1;
      if (!part.empty()) bans.push_back({ban.camera, edit.rate.times_of(part)});
    }
  }
  return bans;
}

}  // namespace sav
