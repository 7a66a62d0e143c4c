#include "media/start_timecode.h"

#include <array>
#include <cmath>
#include <fstream>
#include <span>

#include "core/text.h"

namespace sav {
namespace {

int labels_per_second(FrameRate rate) { return static_cast<int>(std::lround(rate.fps())); }

/// Files set the drop-frame flag at other rates too, where it means nothing.
bool can_drop_frames(FrameRate rate) { return rate.den == 1001 && rate.num % 30000 == 0; }

/// Reads the track's one sample, a frame count. libav makes no tag of it when its flags do not suit the rate.
std::optional<StartTimecode> from_track(const std::filesystem::path& path, AVStream& track, FrameRate rate) {
  // The sample description: a reserved word, flags, time scale and frame duration, then a byte of frames per second.
  const AVCodecParameters& description = *track.codecpar;
  const AVIndexEntry* sample = avformat_index_get_entry(&track, 0);
  if (sample == nullptr || description.extradata_size < 17) return std::nullopt;
  std::array<char, 4> count{};
  if (!std::ifstream(path, std::ios::binary).seekg(sample->pos).read(count.data(), count.size())) return std::nullopt;
  const int32_t frame = static_cast<int32_t>(AV_RB32(count.data()));
  if (frame < 0) return std::nullopt;
  // Cameras count 30 a second beside 60 fps video, and 25 beside 50.
  const int counted = description.extradata[16];
  const int64_t own_frame = counted > 0 ? av_rescale(frame, labels_per_second(rate), counted) : frame;
  const bool drop_frame = (AV_RB32(description.extradata + 4) & 1) != 0 && can_drop_frames(rate);
  return StartTimecode{own_frame, drop_frame, TimecodeSource::kTrack};
}

std::optional<StartTimecode> from_tag(const AVDictionary* tags, FrameRate rate, TimecodeSource source) {
  const AVDictionaryEntry* tag = av_dict_get(tags, "timecode", nullptr, 0);
  if (tag == nullptr) return std::nullopt;
  std::string text = tag->value;
  if (!can_drop_frames(rate)) {
    for (char& letter : text) letter = letter == ';' || letter == '.' ? ':' : letter;
  }
  AVTimecode timecode{};
  if (av_timecode_init_from_string(&timecode, {rate.num, rate.den}, text.c_str(), nullptr) < 0) return std::nullopt;
  if (timecode.start < 0) return std::nullopt;
  return StartTimecode{timecode.start, (timecode.flags & AV_TIMECODE_FLAG_DROPFRAME) != 0, source};
}

}  // namespace

std::optional<StartTimecode> read_start_timecode(const Demuxer& demuxer, FrameRate rate) {
  const AVFormatContext& format = demuxer.format();
  const std::span streams(format.streams, format.nb_streams);
  for (AVStream* stream : streams) {
    if (stream->codecpar->codec_tag != MKTAG('t', 'm', 'c', 'd')) continue;
    if (const auto timecode = from_track(demuxer.path(), *stream, rate)) return timecode;
  }
  for (const AVStream* stream : streams) {
    if (stream->codecpar->codec_tag != MKTAG('r', 't', 'm', 'd')) continue;
    if (const auto timecode = from_tag(stream->metadata, rate, TimecodeSource::kSonyData)) return timecode;
  }
  if (const auto timecode = from_tag(demuxer.stream().metadata, rate, TimecodeSource::kTag)) return timecode;
  return from_tag(format.metadata, rate, TimecodeSource::kTag);
}

std::optional<int64_t> read_start_sample(const Demuxer& demuxer) {
  const AVDictionaryEntry* tag = av_dict_get(demuxer.format().metadata, "time_reference", nullptr, 0);
  // Converters copy the tag to other formats, whatever they did to the sample rate.
  if (tag == nullptr || !demuxer.is("wav")) return std::nullopt;
  const std::optional<double> sample = parse_number(tag->value);
  const double latest = to_seconds(kMaxTime) * demuxer.best_audio()->codecpar->sample_rate;
  if (!sample || *sample < 0 || *sample > latest) return std::nullopt;
  return static_cast<int64_t>(*sample);
}

}  // namespace sav
