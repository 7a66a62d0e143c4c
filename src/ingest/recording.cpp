#include "ingest/recording.h"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

namespace sav {
namespace {

/// Converting a time to another clock and back moves it by less than this.
constexpr Time kRounding = std::chrono::microseconds(20);

Time scaled(Time time, double scale) { return from_seconds(to_seconds(time) * scale); }

}  // namespace

Time Place::at(Time own) const {
  Time time = offset + scaled(own, rate);
  for (const Step& step : steps) time += step.time <= own ? step.size : Time{};
  return time;
}

void Place::convert(Time shift, double scale) {
  offset = shift + scaled(offset, scale);
  rate *= scale;
}

bool DeviceRecording::has_sound() const {
  return std::ranges::any_of(files, [](const Clip& file) { return file.media.audio.has_value(); });
}

std::vector<Clip> DeviceRecording::sound_of(int input_index, SoundTrack track) const {
  std::vector<Clip> clips = input(input_index);
  if (const std::optional<TimeSpan> sound = clips.front().media.sound_span; sound && sound->begin < Time{}) {
    clips.front().part = {sound->begin, clips.front().used().end};
  }
  if (const std::optional<TimeSpan> sound = clips.back().media.sound_span;
      sound && sound->end > clips.back().used().end) {
    clips.back().part = {clips.back().used().begin, sound->end};
  }
  std::erase_if(clips, [&](const Clip& clip) {
    return track.stream >= clip.media.sound_streams() ||
           track.channel.value_or(0) >= clip.media.sound_stream(track.stream).channels;
  });
  for (Clip& clip : clips) clip.track = track;
  return clips;
}

std::vector<Member> members_of(std::vector<Device>& devices) {
  std::vector<Member> members;
  for (Device& device : devices) {
    for (DeviceRecording& recording : device.recordings) members.push_back({&device, &recording});
  }
  std::ranges::stable_sort(members, {}, [](const Member& member) {
    const Device& device = *member.device;
    return std::tuple(!device.is_camera, device.view == View::kEgo, !device.view);
  });
  return members;
}

Clip with_span(Clip clip, TimeSpan span) {
  const auto in_file = [&](Time time) {
    const Time own = clip.to_file(time);
    for (const Time edge : {clip.used().begin, clip.used().end}) {
      if (abs(own - edge) < kRounding) return edge;
    }
    return own;
  };
  clip.part = {in_file(span.begin), in_file(span.end)};
  if (clip.part == TimeSpan{{}, clip.media.duration}) clip.part.reset();
  return clip;
}

std::vector<Clip> placed(const std::vector<Clip>& files, const Place& place) {
  std::vector<Clip> clips;
  TimeSpan steady{place.repeated.value_or(Time::min())};  // Of the recording's clock, between two steps.
  Time offset = place.offset;
  for (size_t step = 0; step <= place.steps.size(); ++step) {
    steady.end = step < place.steps.size() ? place.steps[step].time : Time::max();
    for (Clip clip : files) {
      const TimeSpan part = clip.span().overlap(steady);
      if (part.empty()) continue;
      clip = with_span(clip, part);
      clip.offset = offset + scaled(clip.offset, place.rate);
      clip.clock_rate = place.rate;
      const Time gap = clips.empty() ? Time::max() : clip.span().begin - clips.back().span().end;
      if (abs(gap) < kRounding) clip.offset -= gap;
      clips.push_back(std::move(clip));
    }
    if (step == place.steps.size()) break;
    offset += place.steps[step].size;
    steady.begin = std::max(steady.begin, steady.end) - std::min(place.steps[step].size, Time{});
  }
  return clips;
}

std::string subject_of(const std::vector<Clip>& files, const IngestCache& cache) {
  const SoundTrack track = files.front().track;
  std::string subject = fmt::format("stream {} channel {} of", track.stream, track.channel.value_or(-1));
  for (const Clip& file : files) {
    subject +=
        fmt::format(" {} {}-{}", cache.key_of(file.media.path), file.span().begin.count(), file.span().end.count());
  }
  return subject;
}

SoundMixer open_sound(const std::vector<Clip>& files, AudioInfo format) {
  std::vector<SoundPiece> pieces;
  pieces.reserve(files.size());
  for (const Clip& file : files) pieces.push_back({file.media, file.used().begin, file.span(), file.track});
  return {std::move(pieces), format};
}

}  // namespace sav
