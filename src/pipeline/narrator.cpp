#include "pipeline/narrator.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "ingest/soundtrack.h"
#include "narration/srt_writer.h"

namespace sav {
namespace {

void retime(Narration& narration, const Clip& clock, Time (Clip::*convert)(Time) const) {
  const auto move = [&](TimeSpan& span) { span = {(clock.*convert)(span.begin), (clock.*convert)(span.end)}; };
  for (Cue& cue : narration) {
    move(cue.span);
    for (Word& word : cue.words) move(word.span);
  }
}

/// A soundtrack without any speech proves nothing: the narration may be a script for a voice-over.
void warn_of_unspoken(const Narration& narration, const std::vector<TimeSpan>& speech, const fs::path& file) {
  if (speech.empty()) return;
  std::vector<Time> unspoken;
  for (const Cue& cue : narration) {
    const auto next = std::ranges::upper_bound(speech, cue.span.begin, {}, &TimeSpan::end);
    if (next == speech.end() || next->begin >= cue.span.end) unspoken.push_back(cue.span.begin);
  }
  if (unspoken.empty()) return;
  spdlog::warn(
      "{}: the soundtrack has no speech under {} of {}, the first at {}. Remove invented text, or pass "
      "--narration-clock if the times follow another file",
      file.string(), unspoken.size(), counted(std::ssize(narration), "cue"), format_time(unspoken.front()));
}

}  // namespace

Narrator::Narrator(NarrationOptions options) : options_(std::move(options)) {
  if (!options_.file.empty()) from_file_ = read_narration(options_.file);
}

void Narrator::attach(const FoundShoot& found) {
  usual_clocks_ = found.narration_clocks;
  std::ignore = clock_of(found.shoot);
}

Clip Narrator::clock_of(const Shoot& shoot) const {
  const std::string& name = options_.clock;
  if (name.empty()) return narration_clock(shoot, usual_clocks_);
  std::vector<Clip> clips;
  for (const Recorder& recorder : shoot.recorders)
    clips.insert(clips.end(), recorder.clips.begin(), recorder.clips.end());
  for (const Camera& camera : shoot.cameras) {
    if (to_lower(camera.name) == to_lower(name)) return camera.clips.front();
    clips.insert(clips.end(), camera.clips.begin(), camera.clips.end());
  }
  std::error_code absent;
  for (const Clip& clip : clips) {
    if (fs::equivalent(clip.media.path, name, absent)) return clip;
  }
  fail("--narration-clock {} is no camera or file of this shoot; give a camera's name or a file's path", name);
}

Narration Narrator::narrate(const Shoot& shoot, const IngestCache& cache) const {
  if (options_.file.empty()) return {};
  Narration narration = from_file_;
  retime(narration, clock_of(shoot), &Clip::to_shoot);
  warn_of_unspoken(narration, speech_in_soundtrack(shoot, cache), options_.file);
  return narration;
}

std::string Narrator::to_file(Narration narration, const Shoot& shoot) const {
  retime(narration, clock_of(shoot), &Clip::to_file);
  return to_srt(narration);
}

}  // namespace sav
