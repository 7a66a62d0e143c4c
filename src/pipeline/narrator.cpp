#include "pipeline/narrator.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "ingest/edit_format.h"
#include "ingest/soundtrack.h"
#include "media/probe.h"
#include "narration/placement.h"
#include "narration/voice.h"

namespace sav {
namespace {

std::vector<Clip> clips_of(const Shoot& shoot) {
  std::vector<Clip> clips;
  for (const Camera& camera : shoot.cameras) clips.insert(clips.end(), camera.clips.begin(), camera.clips.end());
  for (const Recorder& recorder : shoot.recorders) {
    clips.insert(clips.end(), recorder.clips.begin(), recorder.clips.end());
  }
  return clips;
}

/// A soundtrack without any speech proves nothing: the narration may be a script for a voice-over.
void warn_of_unspoken(const Narration& narration, const std::vector<TimeSpan>& speech, const fs::path& file) {
  if (speech.empty()) return;
  std::vector<Time> unspoken;
  for (const Cue& cue : narration) {
    if (!has_voice_under(cue, speech)) unspoken.push_back(cue.span.begin);
  }
  if (unspoken.empty()) return;
  spdlog::warn(
      "{}: the soundtrack has no speech under {} of {}, the first at {}. Remove invented text, or pass "
      "--narration-clock if the times follow another file",
      file.string(), unspoken.size(), counted(std::ssize(narration), "cue"), format_time(unspoken.front()));
}

}  // namespace

Narrator::Narrator(NarrationOptions options) : options_(std::move(options)) {
  if (!options_.file.empty()) has_file_ = !read_narration(options_.file).empty();
}

void Narrator::attach(const FoundShoot& found) {
  usual_clocks_ = found.narration_clocks;
  std::ignore = clock_of(found.shoot);
}

Clip Narrator::clock_of(const Shoot& shoot) const {
  const std::string& name = options_.clock;
  if (name.empty()) return narration_clock(shoot, usual_clocks_);
  for (const Camera& camera : shoot.cameras) {
    if (to_lower(camera.name) == to_lower(name)) return camera.clips.front();
  }
  std::error_code absent;
  for (const Clip& clip : clips_of(shoot)) {
    if (fs::equivalent(clip.media.path, name, absent)) return clip;
  }
  fail("--narration-clock {} is no camera or file of this shoot; give a camera's name or a file's path", name);
}

Narration Narrator::narrate(const Shoot& shoot, const IngestCache& cache, std::optional<FrameRate> edit_rate,
                            std::optional<StartTimecode> timeline_start) const {
  if (!has_file_) return {};
  const FrameRate rate = edit_rate.value_or(usual_format(shoot).rate);
  const std::vector<TimeSpan> speech = speech_in_soundtrack(shoot, cache);
  NarratedFootage footage{.clock = clock_of(shoot),
                          .clock_is_certain = !options_.clock.empty(),
                          .clips = clips_of(shoot),
                          .span = rate.times_of(editable_frames(shoot, rate)),
                          .rate = rate,
                          .timeline_start = timeline_start};
  if (!shoot.sound.empty()) footage.speech = [&]() -> const std::vector<TimeSpan>& { return speech; };
  Narration narration = read_narration(options_.file, footage);
  warn_of_unspoken(narration, speech, options_.file);
  return narration;
}

std::string Narrator::to_file(Narration narration, const Shoot& shoot) const {
  return to_placed_srt(std::move(narration), clock_of(shoot), clips_of(shoot));
}

Narration narration_of_video(const fs::path& video, const fs::path& narration, const IngestCache& cache) {
  const Clip clip{probe(video)};
  NarratedFootage footage{.clock = clip, .span = clip.span(), .rate = clip.media.video.value().rate};
  if (clip.media.audio) footage.speech = [&] { return speech_in_soundtrack({.sound = {clip}}, cache); };
  return read_narration(narration, footage);
}

}  // namespace sav
