#include "ingest/sound/sound_survey.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <span>

#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "core/hash.h"
#include "core/progress.h"
#include "core/text.h"
#include "core/workers.h"
#include "ingest/sound/speech_finder.h"
#include "ingest/sound/track_levels.h"
#include "sav/sources.h"
#include "timeline/sound_lanes.h"

namespace sav {
namespace {

/// Measures one channel's level and finds its speech, a kLevelHop at a time.
class ChannelMeter {
 public:
  /// Enough to follow the edges of linear timecode.
  static constexpr int kSampleRate = 2 * SpeechFinder::kSampleRate;

  void add(std::span<const float> hop);

  /// As TrackLevels::levels. All are silent for a channel that carries linear timecode, which must never be heard.
  [[nodiscard]] std::vector<int8_t> levels() const;
  [[nodiscard]] std::vector<TimeSpan> speech(Time length) const { return speech_.spans(length); }

 private:
  HighPass<kSampleRate> high_pass_;
  std::vector<int8_t> levels_;
  int64_t timecode_hops_ = 0;
  SpeechFinder speech_;
  std::vector<float> halved_;
};

/// Linear timecode has 80 bits a frame, at 24 to 30 frames a second. Its sign changes after each bit, and in the middle
/// of a one. Each frame ends in twelve ones, and most of its other bits are zeros.
bool is_linear_timecode(std::span<const float> samples) {
  constexpr double kBit = ChannelMeter::kSampleRate / 2150.0;  // In samples, and right to within 12%.
  int whole = 0, halves = 0, others = 0;
  double last = -1;
  for (size_t i = 1; i < samples.size(); ++i) {
    if ((samples[i] < 0) == (samples[i - 1] < 0)) continue;
    const double crossing = static_cast<double>(i) - samples[i] / (samples[i] - samples[i - 1]);
    const double bits = (crossing - last) / kBit;
    if (last >= 0) ++(std::abs(bits - 1) < 0.22 ? whole : std::abs(bits - 0.5) < 0.15 ? halves : others);
    last = crossing;
  }
  return whole >= 30 && halves >= 20 && others <= 4;
}

void ChannelMeter::add(std::span<const float> hop) {
  double energy = 0;
  for (float sample : hop) {
    sample = high_pass_(sample);
    energy += sample * sample;
  }
  const double level = 10 * std::log10(energy / static_cast<double>(hop.size()) + 1e-13);
  levels_.push_back(static_cast<int8_t>(std::lround(std::clamp<double>(level, TrackLevels::kSilent, 100))));
  timecode_hops_ += is_linear_timecode(hop) ? 1 : 0;

  halved_.resize(hop.size() / 2);
  for (size_t i = 0; i < halved_.size(); ++i) halved_[i] = (hop[2 * i] + hop[2 * i + 1]) / 2;
  speech_.add(halved_);
}

std::vector<int8_t> ChannelMeter::levels() const {
  const int64_t sounding = std::ssize(levels_) - std::ranges::count(levels_, TrackLevels::kSilent);
  return 4 * timecode_hops_ > sounding ? std::vector<int8_t>(levels_.size(), TrackLevels::kSilent) : levels_;
}

/// Raise it when the same sound gives other levels.
constexpr int kLevelsVersion = 1;
constexpr int kHopSamples = ChannelMeter::kSampleRate * kLevelHop / std::chrono::seconds(1);
/// Fainter than this throughout, an input is muted.
constexpr int kFaintestDb = -88;

/// One stream of one input of a recording.
struct Stream {
  RecordingRef owner;
  int input = 0, number = 0;
  std::vector<Clip> files;
  std::string key;  ///< Of its cache entry.
  std::vector<TrackLevels> channels;
  double correlation = 0;  ///< Of its first and last channels.

  [[nodiscard]] TimeSpan span() const { return {files.front().span().begin, files.back().span().end}; }
  [[nodiscard]] int channel_count() const { return files.front().media.sound_stream(number).channels; }
};

std::vector<Stream> streams_of(std::vector<Device>& devices) {
  std::vector<Stream> streams;
  for (const RecordingRef& ref : all_recordings(devices)) {
    for (int input = 0; input < ref.recording->inputs(); ++input) {
      const auto stream_count = [](const Clip& file) { return file.media.sound_streams(); };
      const Clip& widest = *std::ranges::max_element(ref.recording->input(input), {}, stream_count);
      for (const int number : streams_in_file_order(widest.media)) {
        streams.push_back({ref, input, number, ref.recording->sound_of(input, {number})});
      }
    }
  }
  return streams;
}

/// The cache entry: "correlation", and "levels.N" and "speech.N" for each channel.
ArrayFile measure(const Stream& stream, Progress& progress) {
  const int channels = stream.channel_count();
  SoundMixer sound = open_sound(stream.files, {ChannelMeter::kSampleRate, channels});
  sound.seek(stream.span().begin);
  std::vector<ChannelMeter> meters(channels);
  std::vector<float> all(kHopSamples * channels), one(kHopSamples);
  double product = 0, first_energy = 1e-20, last_energy = 1e-20;
  for (int64_t hop = 0; hop < stream.span().length() / kLevelHop; ++hop) {
    sound.read(all);
    std::ranges::replace_if(all, [](float sample) { return !(std::abs(sample) < 1e6F); }, 0.0F);  // NaN or huge values.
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
  ArrayFile entry{{{"correlation", array_of(std::vector{product / std::sqrt(first_energy * last_energy)})}}};
  for (int channel = 0; channel < channels; ++channel) {
    entry.arrays[fmt::format("levels.{}", channel)] = array_of(meters[channel].levels());
    entry.arrays[fmt::format("speech.{}", channel)] = array_of(meters[channel].speech(stream.span().length()));
  }
  return entry;
}

void load_or_measure(Stream& stream, const CacheFolder& folder, Progress& progress) {
  bool decoded = false;
  const ArrayFile entry = folder.load_or_make(stream.key, [&] {
    decoded = true;
    return measure(stream, progress);
  });
  if (!decoded) progress.advance(stream.span().length() / kLevelHop);
  const Time begin = stream.span().begin;
  stream.correlation = values_of<double>(entry.arrays.at("correlation")).at(0);
  for (int channel = 0; channel < stream.channel_count(); ++channel) {
    TimeSpans speech = values_of<TimeSpan>(entry.arrays.at(fmt::format("speech.{}", channel)));
    for (TimeSpan& span : speech) span = {begin + span.begin, begin + span.end};
    SoundTrack track{stream.number};
    if (stream.channel_count() > 1) track.channel = channel;
    stream.channels.emplace_back(stream.input, track, begin,
                                 values_of<int8_t>(entry.arrays.at(fmt::format("levels.{}", channel))), speech);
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
  std::map<Recording*, int> counts;
  const Stream* widest = nullptr;
  for (const Stream& stream : streams) {
    if (!stream.owner.device->is_given_as_audio) continue;
    Recording& recording = *stream.owner.recording;
    int& count = counts[&recording];
    if (wanted == kAllChannels) recording.requested_tracks.push_back(all_channels(stream));
    if (wanted >= count && wanted < count + stream.channel_count())
      recording.requested_tracks = {stream.channels[wanted - count]};
    count += stream.channel_count();
    if (widest == nullptr || count > counts[widest->owner.recording]) widest = &stream;
  }
  if (widest == nullptr) fail("`audio_channel` chooses a channel of `audio`; name the recorder or a camera there");
  if (wanted == kAllChannels) return;
  const auto is_heard = [](const auto& entry) {
    return !entry.first->requested_tracks.empty() && !is_muted(entry.first->requested_tracks[0]);
  };
  if (std::ranges::any_of(counts, is_heard)) return;
  const Recording& recording = *widest->owner.recording;
  if (!recording.requested_tracks.empty()) {
    fail_in(recording.first().path,
            "channel {} holds only silence or timecode; choose another, or leave out `audio_channel`", wanted + 1);
  }
  const int channels = counts[widest->owner.recording];
  fail_in(recording.first().path, "has {}, so `audio_channel` {} is not there; choose from 1 to {}",
          counted(channels, "sound channel"), wanted + 1, channels);
}

}  // namespace

void survey_sound(std::vector<Device>& devices, const Sources& sources, const Cache& cache) {
  std::vector<Stream> streams = streams_of(devices);
  int64_t hops = 0;
  for (Stream& stream : streams) {
    stream.key = hash_bytes(stream.owner.recording->sound_id(stream.files, cache));
    hops += stream.span().length() / kLevelHop;
  }
  if (!streams.empty()) {
    const CacheFolder folder =
        cache.folder("sound-levels", {{"version", kLevelsVersion}, {"speech_version", kSpeechFinderVersion}});
    Progress progress("Measuring the sound", hops);
    for_each_index(streams.size(), [&](size_t i) { load_or_measure(streams[i], folder, progress); });
  }
  if (sources.audio_channel) choose_channel(streams, *sources.audio_channel);
  for (Stream& stream : streams) {
    if (!sources.speakers.empty())
      std::ranges::copy(stream.channels, std::back_inserter(stream.owner.recording->channels));
    if (is_stereo(stream)) stream.channels = {all_channels(stream)};
    std::vector<TrackLevels>& tracks = stream.owner.recording->tracks;
    std::ranges::remove_copy_if(stream.channels, std::back_inserter(tracks), is_muted);
    std::ranges::stable_sort(tracks, std::greater(), &TrackLevels::quality);
  }
}

}  // namespace sav
