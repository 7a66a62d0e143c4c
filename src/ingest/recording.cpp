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

Time Alignment::at(Time own) const {
  Time time = offset + scaled(own, rate);
  for (const Step& step : steps) time += step.time <= own ? step.size : Time{};
  return time;
}

void Alignment::convert(Time shift, double scale) {
  offset = shift + scaled(offset, scale);
  rate *= scale;
}

bool Recording::has_sound() const {
  return std::ranges::any_of(files, [](const Clip& file) { return file.media.audio.has_value(); });
}

std::vector<Clip> Recording::sound_of(int input_index, SoundTrack track) const {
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

const std::string& Recording::file_key(const std::filesystem::path& file, const Cache& cache) {
  std::string& key = file_keys[file];
  if (key.empty()) key = cache.key_of(file);
  return key;
}

std::string Recording::sound_id(const std::vector<Clip>& clips, const Cache& cache) {
  const SoundTrack track = clips.front().track;
  std::string id = fmt::format("stream {} channel {} of", track.stream, track.channel.value_or(-1));
  for (const Clip& clip : clips) {
    id +=
        fmt::format(" {} {}-{}", file_key(clip.media.path, cache), clip.span().begin.count(), clip.span().end.count());
  }
  return id;
}

std::vector<RecordingRef> all_recordings(std::vector<Device>& devices) {
  std::vector<RecordingRef> recordings;
  for (Device& device : devices) {
    for (Recording& recording : device.recordings) recordings.push_back({&device, &recording});
  }
  std::ranges::stable_sort(recordings, {}, [](const RecordingRef& ref) {
    const Device& device = *ref.device;
    return std::tuple(!device.is_camera, device.role == View::kEgo, !device.role);
  });
  return recordings;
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

std::vector<Clip> place_clips(const std::vector<Clip>& files, const Alignment& alignment) {
  std::vector<Clip> clips;
  TimeSpan steady{alignment.repeated.value_or(Time::min())};  // Of the recording's clock, between two steps.
  Time offset = alignment.offset;
  for (size_t step = 0; step <= alignment.steps.size(); ++step) {
    steady.end = step < alignment.steps.size() ? alignment.steps[step].time : Time::max();
    for (Clip clip : files) {
      const TimeSpan part = clip.span().overlap(steady);
      if (part.empty()) continue;
      clip = with_span(clip, part);
      clip.offset = offset + scaled(clip.offset, alignment.rate);
      clip.clock_rate = alignment.rate;
      const Time gap = clips.empty() ? Time::max() : clip.span().begin - clips.back().span().end;
      if (abs(gap) < kRounding) clip.offset -= gap;
      clips.push_back(std::move(clip));
    }
    if (step == alignment.steps.size()) break;
    offset += alignment.steps[step].size;
    steady.begin = std::max(steady.begin, steady.end) - std::min(alignment.steps[step].size, Time{});
  }
  return clips;
}

SoundMixer open_sound(const std::vector<Clip>& files, AudioInfo format) {
  std::vector<SoundPiece> pieces;
  pieces.reserve(files.size());
  for (const Clip& file : files) pieces.push_back({file.media, file.used().begin, file.span(), file.track});
  return {std::move(pieces), format};
}

}  // namespace sav
