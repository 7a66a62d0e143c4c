#include "analysis/damage.h"

#include <algorithm>

#include "core/fail.h"
#include "media/decode/damaged_spans.h"

namespace sav {

std::vector<std::string> leave_out_damage(AnalyzedShoot& analyzed) {
  std::vector<std::string> notes;
  for (size_t camera = 0; camera < analyzed.shoot.cameras.size(); ++camera) {
    std::vector<Clip>& clips = analyzed.shoot.cameras[camera].clips;
    std::vector<Clip> parts;
    std::vector<FrameFeatures> frames;
    std::vector<ClipCues> cues;
    for (size_t i = 0; i < clips.size(); ++i) {
      const std::vector<TimeSpan>& damage = analyzed.frames[camera][i].damage;
      if (damage.empty()) {
        parts.push_back(clips[i]);
      } else {
        std::ranges::copy(undamaged_parts(clips[i], damage), std::back_inserter(parts));
        std::string note = describe_damage(clips[i].media.path, damage);
        if (const Time begin = damage.front().begin; format_time(clips[i].to_shoot(begin)) != format_time(begin))
          note += fmt::format("; in the shoot it begins at {}", format_time(clips[i].to_shoot(begin)));
        if (std::ranges::count(notes, note) == 0) notes.push_back(note);
      }
      frames.resize(parts.size(), analyzed.frames[camera][i]);
      cues.resize(parts.size(), analyzed.cues.at(camera)[i]);
    }
    if (parts.empty()) {
      fail_in(clips.front().media.path, "its picture is damaged throughout; copy it again, or leave it out");
    }
    clips = std::move(parts);
    analyzed.frames[camera] = std::move(frames);
    analyzed.cues[camera] = std::move(cues);
  }
  return notes;
}

}  // namespace sav
