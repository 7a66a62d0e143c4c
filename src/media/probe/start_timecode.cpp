#include "media/probe/start_timecode.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <span>

#include "core/text.h"
#include "media/probe/file_tags.h"

namespace sav {
namespace {

int labels_per_second(FrameRate rate) { return static_cast<int>(std::lround(rate.fps())); }

/// Files set the drop-frame flag at other rates too, where it means nothing.
bool can_drop_frames(FrameRate rate) { return labels_per_second(rate) % 30 == 0; }

/// A `tmcd` track's frames per second. GoPros round 29.97 down to 29, and still count 30.
int counted_per_second(int stated) { return (stated + 1) % 24 == 0 || (stated + 1) % 30 == 0 ? stated + 1 : stated; }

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
  const int counted = counted_per_second(description.extradata[16]);
  const int64_t own_frame = counted > 0 ? av_rescale(frame, labels_per_second(rate), counted) : frame;
  const bool drop_frame = (AV_RB32(description.extradata + 4) & 1) != 0 && can_drop_frames(rate);
  return StartTimecode{own_frame, drop_frame, TimecodeSource::kTrack};
}

/// The label is drop-frame if its last separator or `drop_frame` says so.
std::optional<StartTimecode> from_label(std::string_view label, FrameRate rate, TimecodeSource source,
                                        bool drop_frame = false) {
  std::string text(trim(label));
  const size_t last = text.find_last_of(":;.");
  if (last == std::string::npos) return std::nullopt;
  drop_frame = (drop_frame || text[last] != ':') && can_drop_frames(rate);
  std::ranges::replace(text, ';', ':');
  text[last] = drop_frame ? ';' : ':';
  AVTimecode timecode{};
  if (av_timecode_init_from_string(&timecode, {rate.num, rate.den}, text.c_str(), nullptr) < 0) return std::nullopt;
  if (timecode.start < 0) return std::nullopt;
  return StartTimecode{timecode.start, (timecode.flags & AV_TIMECODE_FLAG_DROPFRAME) != 0, source};
}

/// What lies between the first `before` and the next `after`; empty if there is no such place.
std::string_view text_between(std::string_view text, std::string_view before, char after) {
  const size_t found = text.find(before);
  if (found == std::string_view::npos) return {};
  text.remove_prefix(found + before.size());
  return text.substr(0, text.find(after));
}

/// Sony leaves the flag that libav reads in the `rtmd` stream unset. The XML at the end of the file has the first
/// timecode as SMPTE 12M bits, frames first. Without that, drop-frame is assumed, as the cameras default to it.
bool sony_drops_frames(const std::filesystem::path& path, FrameRate rate) {
  const std::string xml = read_mp4_box(path, "meta");
  const std::string_view bits = text_between(text_between(xml, "<LtcChange ", '>'), "value=\"", '"');
  if (bits.empty()) return rate.den == 1001;
  return std::string_view("4567CDEFcdef").find(bits.front()) != std::string_view::npos;
}

std::optional<StartTimecode> from_panasonic_xml(const AVFormatContext& format, FrameRate rate) {
  const std::string_view xml = tag_of(format.metadata, "com.panasonic.Semi-Pro.metadata.xml");
  return from_label(text_between(xml, "<StartTimecode>", '<'), rate, TimecodeSource::kTag,
                    trim(text_between(xml, "<TimecodeType>", '<')) == "Drop");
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
    const bool drop_frame = sony_drops_frames(demuxer.path(), rate);
    if (const auto timecode =
            from_label(tag_of(stream->metadata, "timecode"), rate, TimecodeSource::kSonyData, drop_frame)) {
      return timecode;
    }
  }
  for (const AVDictionary* tags : {demuxer.stream().metadata, format.metadata}) {
    if (const auto timecode = from_label(tag_of(tags, "timecode"), rate, TimecodeSource::kTag)) return timecode;
  }
  return from_panasonic_xml(format, rate);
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
