#include <algorithm>
#include <cmath>
#include <set>
#include <string>

#include <fmt/ranges.h>

#include "core/fail.h"
#include "core/text.h"
#include "timeline/events.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

void validate_rate(FrameRate rate, std::string_view owner) {
  if (rate.den < 1 || rate.fps() < 1 || rate.fps() > 1000) {
    fail("{} has the frame rate {}/{}; use 1 to 1000 frames a second", owner, rate.num, rate.den);
  }
}

void validate_clip(const Clip& clip, std::string_view owner) {
  const std::string name = fmt::format("{} of {}", clip.media.path.string(), owner);
  if (clip.media.video) validate_rate(clip.media.video->rate, name);
  if (clip.media.duration <= Time{0} || clip.media.duration > kMaxTime || std::chrono::abs(clip.offset) > kMaxTime) {
    fail("{} lasts {} from {}; give it a length above 0, and keep both within {}", name,
         format_time(clip.media.duration), format_time(clip.offset), format_time(kMaxTime));
  }
  if (std::isnan(clip.clock_rate) || clip.clock_rate < 0.5 || clip.clock_rate > 2) {
    fail("{} has the clock rate {}; use 1, or a value near it for a clock that drifts", name, clip.clock_rate);
  }
  if (clip.used().empty()) fail("the part of {} is empty; make it end after it begins, or remove the clip", name);
}

void validate_device(const std::vector<Clip>& clips, FrameRate rate, std::string_view owner) {
  const Clip* previous = nullptr;
  for (const Clip& clip : clips) {
    validate_clip(clip, owner);
    const Time begin = clip.span().begin;
    if (previous && (begin <= previous->span().begin || begin + rate.time_of(1) < previous->span().end)) {
      fail("{} of {} begins at {}, before {} ends at {}; put one device's files in order, without overlap",
           clip.media.path.string(), owner, format_time(begin), previous->media.path.string(),
           format_time(previous->span().end));
    }
    previous = &clip;
  }
}

void validate_sound(const Shoot& shoot) {
  constexpr double kMaxGainDb = 96;
  Time latest = Time::min();
  for (const Clip& clip : shoot.sound) {
    validate_clip(clip, "the sound");
    const std::string name = clip.media.path.string();
    const SoundTrack track = shoot.heard_of(clip);
    if (!clip.media.audio) fail("{} has no audio; remove it from the sound", name);
    if (track.stream < 0 || track.stream >= clip.media.sound_streams()) {
      fail("{} has {}, so stream {} cannot be heard; choose one that it has, counting from 1", name,
           counted(clip.media.sound_streams(), "sound stream"), track.stream + 1);
    }
    const int channel = track.channel.value_or(0), channels = clip.media.sound_stream(track.stream).channels;
    if (channel < 0 || channel >= channels) {
      fail("{} has {}, so channel {} cannot be heard; choose one that it has, counting from 1", name,
           counted(channels, "channel"), channel + 1);
    }
    if (std::isnan(clip.gain_db) || std::abs(clip.gain_db) > kMaxGainDb) {
      fail("{0} has a gain of {1} dB; use -{2} to {2}", name, clip.gain_db, kMaxGainDb);
    }
    // Moving clips to another clock rounds their starts.
    if (clip.span().begin + std::chrono::milliseconds(1) < latest) {
      fail("{} of the sound begins at {}, before the clip above it; list them in order of their starts", name,
           format_time(clip.span().begin));
    }
    latest = clip.span().begin;
  }
}

void validate_shoot(const Shoot& shoot, FrameRate rate) {
  std::set<std::string_view> names;
  for (const Camera& camera : shoot.cameras) {
    if (!names.insert(camera.name).second) fail("two cameras are called \"{}\"; rename one", camera.name);
    if (camera.rotation % 90 != 0 || camera.rotation < 0 || camera.rotation > 270) {
      fail("camera {} has the rotation {}; use 0, 90, 180 or 270", camera.name, camera.rotation);
    }
    validate_device(camera.clips, rate, "camera " + camera.name);
    for (const Clip& clip : camera.clips) {
      if (!clip.media.video) fail("{} has no video; remove it from camera {}", clip.media.path.string(), camera.name);
    }
  }
  for (const Recorder& recorder : shoot.recorders) {
    validate_device(recorder.clips, rate, "recorder " + recorder.name);
    for (const Clip& clip : recorder.clips) {
      if (!clip.media.audio) fail("{} has no audio; remove it from {}", clip.media.path.string(), recorder.name);
    }
  }
  validate_sound(shoot);
}

std::string format_frames(FrameSpan span) { return fmt::format("{} to {}", span.begin, span.end); }

void validate_footage(const Shot& shot, size_t number, const Camera& camera, const std::vector<FrameSpan>& rolling) {
  if (shot.shoot.empty()) {
    fail("shot {} runs from frame {}; make it end after it begins, or remove it", number, format_frames(shot.shoot));
  }
  if (std::ranges::any_of(rolling, [&](FrameSpan span) { return span.overlap(shot.shoot) == shot.shoot; })) return;
  std::vector<std::string> spans(rolling.size());
  std::ranges::transform(rolling, spans.begin(), format_frames);
  fail("shot {} runs from frame {}, but {} has footage for {}{}; trim the shot or use another camera", number,
       format_frames(shot.shoot), camera.name, spans.empty() ? "no frame" : "frames ", fmt::join(spans, ", "));
}

void validate_effects(const Shot& shot, size_t number) {
  if (std::isnan(shot.speed) || shot.speed < kLeastSpeed || shot.speed > kMostSpeed) {
    fail("shot {} has the speed {}; use {} to {}", number, shot.speed, kLeastSpeed, kMostSpeed);
  }
  const auto fits = [](double begin, double length) { return begin >= 0 && length >= 0.05 && begin + length <= 1.001; };
  if (shot.crop && (!fits(shot.crop->x, shot.crop->width) || !fits(shot.crop->y, shot.crop->height))) {
    fail(
        "the crop of shot {} does not lie in the picture; use shares from 0 to 1, and a width and height of 0.05 or "
        "more",
        number);
  }
}

void validate_shots(const Edit& edit) {
  if (edit.shots.empty()) fail("the edit has no shots; add at least one");
  const std::vector<Camera>& cameras = edit.shoot.cameras;
  std::vector<std::vector<FrameSpan>> rolling;
  rolling.reserve(cameras.size());
  for (const Camera& camera : cameras) rolling.push_back(rolling_frames(camera, edit.rate));

  int64_t position = 0;
  size_t number = 0;
  for (const Shot& shot : edit.shots) {
    ++number;
    if (shot.camera < 0 || shot.camera >= std::ssize(cameras)) {
      fail("shot {} shows camera {}, but the shoot has {}; count them from 0", number, shot.camera,
           counted(std::ssize(cameras), "camera"));
    }
    validate_footage(shot, number, cameras[shot.camera], rolling[shot.camera]);
    validate_effects(shot, number);
    const FrameSpan expected{position, position + finished_length(shot)};
    if (shot.finished != expected) {
      fail("shot {} fills frames {} of the finished video; to follow on at its own length it must fill {}", number,
           format_frames(shot.finished), format_frames(expected));
    }
    if (std::isnan(shot.confidence) || shot.confidence < 0 || shot.confidence > 1) {
      fail("shot {} has the confidence {}; use 0 to 1", number, shot.confidence);
    }
    position = expected.end;
  }
  if (position > edit.rate.nearest_frame(kMaxTime)) {
    fail("the finished video is longer than {}; remove some shots", format_time(kMaxTime));
  }
}

}  // namespace

void validate(const Edit& edit) {
  validate_rate(edit.rate, "the edit");
  if (edit.drop_frame && edit.rate != FrameRate{30000, 1001} && edit.rate != FrameRate{60000, 1001}) {
    fail("drop-frame timecode needs 29.97 or 59.94 frames a second, not {}; use non-drop timecode",
         format_frame_rate(edit.rate));
  }
  if (edit.start_frame < 0 || edit.start_frame >= frames_per_day(edit.rate, edit.drop_frame)) {
    fail("the edit starts at frame {} of the day; use a timecode from 00:00:00:00 to before 24:00:00:00",
         edit.start_frame);
  }
  validate_shoot(edit.shoot, edit.rate);
  validate_shots(edit);
}

}  // namespace sav
