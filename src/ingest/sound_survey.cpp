#include "ingest/sound_survey.h"

#include <cmath>
#include <functional>
#include <map>

#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "core/progress.h"
#include "core/text.h"
#include "core/workers.h"
#include "ingest/channel_meter.h"
#include "ingest/kept_file.h"
#include "sav/sources.h"
#include "timeline/sound_lanes.h"

namespace sav {
namespace {

using nlohmann::json;

constexpr StoredFormat kLevelsFormat{"sav-sound-levels", kSpeechFinderVersion};
constexpr int kHopSamples = ChannelMeter::kSampleRate * kLevelHop / std::chrono::seconds(1);
/// Fainter than this throughout, an input is muted.
constexpr int kFaintestDb = -88;

/// One stream of one input of a recording.
struct Stream {
  Member owner;
  int input = 0, number = 0;
  std::vector<Clip> files;
  std::vector<TrackLevels> channels;
  double correlation = 0;  ///< Of its first and last channels.

  [[nodiscard]] TimeSpan span() const { return {files.front().span().begin, files.back().span().end}; }
  [[nodiscard]] int channel_count() const { return files.front().media.sound_stream(number).channels; }
};

std::vector<Stream> streams_of(std::vector<Device>& devices) {
  std::vector<Stream> streams;
  for (const Member& member : members_of(devices)) {
    for (int input = 0; input < member.recording->inputs(); ++input) {
      const auto stream_count = [](const Clip& file) { return file.media.sound_streams(); };
      const Clip& widest = *std::ranges::max_element(member.recording->input(input), {}, stream_count);
      for (const int number : streams_in_file_order(widest.media)) {
        streams.push_back({member, input, number, member.recording->sound_of(input, {number})});
      }
    }
  }
  return streams;
}

json measure(const Stream& stream, Progress& progress) {
  const int channels = stream.channel_count();
  SoundMixer sound = open_sound(stream.files, {ChannelMeter::kSampleRate, channels});
  sound.seek(stream.span().begin);
  std::vector<ChannelMeter> meters(channels);
  std::vector<float> all(kHopSamples * channels), one(kHopSamples);
  double product = 0, first_energy = 1e-20, last_energy = 1e-20;
  for (int64_t hop = 0; hop < stream.span().length() / kLevelHop; ++hop) {
    sound.read(all);
    std::ranges::replace_if(all, [](float sample) { return !(std::abs(sample) < 1e6F); }, 0.0F);  // As float files may.
    for (int channel = 0; channel < channels; ++channel) {
      for (int i = 0; i < kHopSamples; ++i) one[i] = all[i * channels + channel];
      meters[channel].add(one);
    }
    for (int i = 0; i < kHopSamples; ++i) {
      product += all[i * channels] * one[i];
      first_energy += all[i * channels] * all[i * channels];
      last_energy += one[i] * one[i];
    }
    progress.advance();
  }
  json result = {{"correlation", product / std::sqrt(first_energy * last_energy)}};
  for (const ChannelMeter& meter : meters) {
    json speech = json::array();
    for (const TimeSpan span : meter.speech(stream.span().length()))
      speech.push_back({span.begin.count(), span.end.count()});
    result["channels"].push_back({{"levels", meter.levels()}, {"speech", speech}});
  }
  return result;
}

void listen(Stream& stream, const std::string& subject, const IngestCache& cache, Progress& progress) {
  bool decoded = false;
  const KeptFile kept(cache, kLevelsFormat, subject, [&](const KeptFile::Append& append) {
    std::string bytes;
    json::to_msgpack(measure(stream, progress), bytes);
    append(bytes);
    decoded = true;
  });
  if (!decoded) progress.advance(stream.span().length() / kLevelHop);
  const json measured = json::from_msgpack(kept.text());
  const Time begin = stream.span().begin;
  stream.correlation = measured.at("correlation");
  for (const json& channel : measured.at("channels")) {
    TimeSpans speech;
    for (const json& span : channel.at("speech")) {
      speech.push_back({begin + Time(span.at(0).get<int64_t>()), begin + Time(span.at(1).get<int64_t>())});
    }
    SoundTrack track{stream.number};
    if (stream.channel_count() > 1) track.channel = static_cast<int>(stream.channels.size());
    stream.channels.emplace_back(stream.input, track, begin, channel.at("levels").get<std::vector<int8_t>>(), speech);
  }
}

/// Whether two channels hold the same sounds about equally well, so that each may keep its own ear.
bool is_stereo(const Stream& stream) {
  constexpr int kAlikeDb = 5, kLoudWithinDb = 15, kOneSidedDb = 9;
  if (stream.channels.size() != 2 || stream.correlation < -0.3) return false;
  const TrackLevels &left = stream.channels[0], &right = stream.channels[1];
  if (std::abs(left.loud - right.loud) > kAlikeDb || std::abs(left.contrast - right.contrast) > kAlikeDb) return false;
  int64_t loud = 0, one_sided = 0;
  for (size_t hop = 0; hop < left.levels.size(); ++hop) {
    if (std::max(left.levels[hop], right.levels[hop]) < left.loud - kLoudWithinDb) continue;
    ++loud;
    one_sided += std::abs(left.levels[hop] - right.levels[hop]) > kOneSidedDb ? 1 : 0;
  }
  return 50 * one_sided <= loud;
}

TrackLevels all_channels(const Stream& stream) {
  const TrackLevels& best = *std::ranges::max_element(stream.channels, {}, &TrackLevels::quality);
  std::vector<int8_t> levels = best.levels;
  for (const TrackLevels& channel : stream.channels) {
    std::ranges::transform(levels, channel.levels, levels.begin(), std::ranges::max);
  }
  return {stream.input, {stream.number}, best.begin, std::move(levels), best.speech};
}

bool is_muted(const TrackLevels& track) { return track.loud < kFaintestDb; }

/// Channels count on through a recording's streams and inputs. A source of one channel has no choice to make.
void choose_channel(const std::vector<Stream>& streams, int wanted) {
  std::map<DeviceRecording*, int> counts;
  const Stream* widest = nullptr;
  for (const Stream& stream : streams) {
    if (!stream.owner.device->is_soundtrack) continue;
    DeviceRecording& recording = *stream.owner.recording;
    int& count = counts[&recording];
    if (wanted == kAllChannels) recording.chosen.push_back(all_channels(stream));
    if (wanted >= count && wanted < count + stream.channel_count())
      recording.chosen = {stream.channels[wanted - count]};
    count += stream.channel_count();
    if (widest == nullptr || count > counts[widest->owner.recording]) widest = &stream;
  }
  if (widest == nullptr) fail("--audio-channel chooses a channel of --audio; name the recorder or a camera there");
  if (wanted == kAllChannels) return;
  const auto is_heard = [](const auto& entry) {
    return !entry.first->chosen.empty() && !is_muted(entry.first->chosen[0]);
  };
  if (std::ranges::any_of(counts, is_heard)) return;
  const DeviceRecording& recording = *widest->owner.recording;
  if (!recording.chosen.empty()) {
    fail_in(recording.first().path,
            "channel {} holds only silence or timecode; choose another, or leave out --audio-channel", wanted + 1);
  }
  const int channels = counts[widest->owner.recording];
  fail_in(recording.first().path, "has {}, so --audio-channel {} is not there; choose from 1 to {}",
          counted(channels, "sound channel"), wanted + 1, channels);
}

}  // namespace

void survey_sound(std::vector<Device>& devices, std::optional<int> channel, const IngestCache& cache) {
  std::vector<Stream> streams = streams_of(devices);
  std::vector<std::string> subjects;
  int64_t hops = 0;
  for (const Stream& stream : streams) {
    subjects.push_back(subject_of(stream.files, cache));
    hops += stream.span().length() / kLevelHop;
  }
  if (!streams.empty()) {
    Progress progress("Measuring the sound", hops);
    for_each_index(streams.size(), [&](size_t i) { listen(streams[i], subjects[i], cache, progress); });
  }
  if (channel) choose_channel(streams, *channel);
  for (Stream& stream : streams) {
    if (is_stereo(stream)) stream.channels = {all_channels(stream)};
    std::vector<TrackLevels>& tracks = stream.owner.recording->tracks;
    std::ranges::remove_copy_if(stream.channels, std::back_inserter(tracks), is_muted);
    std::ranges::stable_sort(tracks, std::greater(), &TrackLevels::quality);
  }
}

}  // namespace sav
