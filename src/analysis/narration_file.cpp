#include "analysis/narration_file.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "core/unicode.h"
#include "media/probe/probe.h"
#include "narration/placement.h"
#include "narration/voice.h"
#include "timeline/frame_grid.h"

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
  for (const Utterance& utterance : narration) {
    if (!has_voice_under(utterance, speech)) unspoken.push_back(utterance.span.begin);
  }
  if (unspoken.empty()) return;
  spdlog::warn(
      "{}: the soundtrack has no speech under {} of {}, the first at {}. Remove invented text, or pass "
      "`narration.clock` if the times follow another file",
      file.string(), unspoken.size(), counted(std::ssize(narration), "cue"), format_time(unspoken.front()));
}

/// Without any of the `candidates`, an empty clip at the shoot's zero.
Clip default_clock(const Shoot& shoot, const std::vector<std::filesystem::path>& candidates) {
  std::vector<const Clip*> clips;
  for (const View view : {View::kExo, View::kEgo}) {
    for (const Camera& camera : shoot.cameras) {
      for (const Clip& clip : camera.clips) {
        if (camera.view == view) clips.push_back(&clip);
      }
    }
  }
  for (const Recorder& recorder : shoot.recorders) {
    for (const Clip& clip : recorder.clips) clips.push_back(&clip);
  }
  const auto clock =
      std::ranges::find_first_of(clips, candidates, {}, [](const Clip* clip) { return clip->media.path; });
  return clock == clips.end() ? Clip{} : **clock;
}

}  // namespace

NarrationFile::NarrationFile(NarrationOptions options) : options_(std::move(options)) {
  if (!options_.file.empty()) has_speech_ = !read_narration(options_.file).empty();
}

Clip NarrationFile::clock(const Shoot& shoot, const Footage& footage) const {
  const std::string& name = options_.clock;
  if (name.empty()) return default_clock(shoot, footage.narration_clocks);
  for (const Camera& camera : shoot.cameras) {
    if (fold_case(camera.name) == fold_case(name)) return camera.clips.front();
  }
  std::error_code absent;
  for (const Clip& clip : clips_of(shoot)) {
    if (fs::equivalent(clip.media.path, name, absent)) return clip;
  }
  fail("`narration.clock` {} is no camera or file of this shoot; give a camera's name or a file's path", name);
}

Narration NarrationFile::read(const Shoot& shoot, const Clip& clock, const Soundtrack& soundtrack, FrameRate rate,
                              std::optional<StartTimecode> timeline_start) const {
  if (!has_speech_) return {};
  const Time start = soundtrack_start(shoot);
  std::vector<TimeSpan> speech = soundtrack.speech();
  for (TimeSpan& span : speech) span = {span.begin + start, span.end + start};
  NarratedFootage footage{.clock = clock,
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

std::string to_narration_file(Narration narration, const Shoot& shoot, const Clip& clock) {
  return to_placed_srt(std::move(narration), clock, clips_of(shoot));
}

Soundtrack soundtrack_of_video(const MediaInfo& media, const Cache& cache) {
  Footage footage;
  if (media.audio) footage.sound.push_back({media});
  return {footage, cache};
}

Narration narration_of_video(const fs::path& video, const fs::path& narration, const Cache& cache) {
  const Clip clip{probe(video)};
  NarratedFootage footage{.clock = clip, .span = clip.span(), .rate = clip.media.video.value().rate};
  if (clip.media.audio) footage.speech = [&] { return soundtrack_of_video(clip.media, cache).speech(); };
  return read_narration(narration, footage);
}

}  // namespace sav
