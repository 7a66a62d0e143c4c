#include "timeline/exporters/xmeml.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/fail.h"
#include "timeline/editors.h"
#include "timeline/exporters/markers.h"
#include "timeline/exporters/retiming.h"
#include "timeline/exporters/tracks.h"
#include "timeline/exporters/transform.h"
#include "timeline/exporters/xml.h"
#include "timeline/geometry.h"
#include "timeline/media_files.h"
#include "timeline/sound_lanes.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

const char* xml_bool(bool value) { return value ? "TRUE" : "FALSE"; }

int timebase_of(FrameRate rate) { return static_cast<int>(std::lround(rate.fps())); }

/// A rate is a whole number, or one slowed by 1000/1001.
FrameRate nearest_xmeml_rate(FrameRate rate) {
  const FrameRate ntsc{timebase_of(rate) * 1000, 1001};
  return rate == ntsc ? ntsc : FrameRate{timebase_of(rate), 1};
}

void add_rate(pugi::xml_node parent, FrameRate rate) {
  add_fields(add_element(parent, "rate"),
             {{"timebase", timebase_of(rate)}, {"ntsc", xml_bool(nearest_xmeml_rate(rate).den != 1)}});
}

void add_timecode(pugi::xml_node parent, StartTimecode start, FrameRate rate) {
  const pugi::xml_node timecode = add_element(parent, "timecode");
  add_rate(timecode, rate);
  add_fields(timecode, {{"string", format_timecode(start.frame, rate, start.drop_frame)},
                        {"frame", start.frame},
                        {"displayformat", start.drop_frame ? "DF" : "NDF"}});
}

/// The format's name for the pixels of a stored picture that has other than square ones; null if it has none.
const char* pixel_name(int stored_width, int height) {
  if (stored_width == 720) return height == 576 ? "PAL-601" : height <= 486 ? "NTSC-601" : nullptr;
  if (stored_width == 960 && height == 720) return "HD-(960x720)";
  if (stored_width == 1280 && height == 1080) return "HD-(1280x1080)";
  return stored_width == 1440 && height == 1080 ? "HD-(1440x1080)" : nullptr;
}

void add_picture_format(pugi::xml_node parent, FrameRate rate, const VideoInfo& video) {
  constexpr std::array kDominance{"none", "upper", "lower"};
  const int stored = stored_width(video);
  const char* const pixels = stored == video.width ? nullptr : pixel_name(stored, video.height);
  const pugi::xml_node format = add_element(parent, "samplecharacteristics");
  add_rate(format, rate);
  add_fields(format, {{"width", pixels ? stored : video.width},
                      {"height", video.height},
                      {"anamorphic", xml_bool(pixels && stored == 720 && 2 * video.width > 3 * video.height)},
                      {"pixelaspectratio", pixels ? pixels : "square"},
                      {"fielddominance", kDominance.at(static_cast<size_t>(video.field_order))}});
}

void add_sound_format(pugi::xml_node parent, int sample_rate) {
  add_fields(add_element(parent, "samplecharacteristics"), {{"depth", 16}, {"samplerate", sample_rate}});
}

pugi::xml_node add_effect(pugi::xml_node item, const char* name, const char* id, const char* type, const char* media) {
  return add_fields(
      add_element(add_element(item, "filter"), "effect"),
      {{"name", name}, {"effectid", id}, {"effectcategory", type}, {"effecttype", type}, {"mediatype", media}});
}

pugi::xml_node add_parameter(pugi::xml_node effect, const char* id, const char* name, FrameSpan limits, double value) {
  return add_fields(add_element(effect, "parameter"), {{"parameterid", id},
                                                       {"name", name},
                                                       {"valuemin", limits.begin},
                                                       {"valuemax", limits.end},
                                                       {"value", decimal_text(value)}});
}

/// The format counts channels through all of a file's streams.
int channels_before(const Event& event) {
  int count = event.track.channel.value_or(0);
  for (const int stream : streams_in_file_order(event.clip->media)) {
    if (stream == event.track.stream) break;
    count += event.clip->media.sound_stream(stream).channels;
  }
  return count;
}

void add_level(pugi::xml_node item, double gain_db) {
  const double level = std::pow(10, gain_db / 20);
  const pugi::xml_node effect = add_effect(item, "Audio Levels", "audiolevels", "audiolevels", "audio");
  add_parameter(effect, "level", "Level", {0, std::max<int64_t>(4, std::ceil(level))}, level);
}

/// `scale` is a factor and `rotation` is clockwise. The centre moves right by `x` and down by `y`, as shares of the
/// picture's size at a scale of 1.
void add_basic_motion(pugi::xml_node item, double scale, int rotation, double x, double y) {
  const pugi::xml_node effect = add_effect(item, "Basic Motion", "basic", "motion", "video");
  add_parameter(effect, "scale", "Scale", {0, std::max<int64_t>(1000, std::ceil(100 * scale))}, 100 * scale);
  add_parameter(effect, "rotation", "Rotation", {-8640, 8640}, rotation);
  if (x == 0 && y == 0) return;
  const pugi::xml_node centre =
      add_fields(add_element(effect, "parameter"), {{"parameterid", "center"}, {"name", "Center"}});
  add_fields(add_element(centre, "value"), {{"horiz", decimal_text(x)}, {"vert", decimal_text(y)}});
}

/// Its graph maps the frames of the retimed file, which `in` and `out` count, to the file's own.
void add_time_remap(pugi::xml_node item, const Event& event, RetimedFile file, int64_t own_length) {
  const pugi::xml_node effect =
      add_effect(item, "Time Remap", "timeremap", "motion", event.camera < 0 ? "audio" : "video");
  add_parameter(effect, "variablespeed", "variablespeed", {0, 1}, 0);
  add_parameter(effect, "speed", "speed", {-100'000, 100'000}, 100 * event.speed);
  for (const char* id : {"reverse", "frameblending"})
    add_fields(add_element(effect, "parameter"), {{"parameterid", id}, {"name", id}, {"value", "FALSE"}});
  const pugi::xml_node graph = add_parameter(effect, "graphdict", "graphdict", {0, own_length}, 0);
  const auto add_key = [&](int64_t when, const char* role) {
    add_fields(add_element(graph, "keyframe"),
               {{"when", when},
                {"value", decimal_text(std::min<double>(when * event.speed, own_length))},
                {"speedvirtualkf", "TRUE"},
                {role, "TRUE"}});
  };
  add_key(0, "speedkfstart");
  add_key(file.begin, "speedkfin");
  add_key(file.begin + event.finished.length(), "speedkfout");
  add_key(file.length, "speedkfend");
  add_fields(add_element(graph, "interpolation"), {{"name", "FCPCurve"}});
}

class XmemlWriter {
 public:
  XmemlWriter(const Edit& edit, const Dialect& dialect)
      : edit_(edit), dialect_(dialect), editor_(dialect.editor.value_or(Editor::kPremiere)) {}

  void add_sequence(pugi::xml_node root, const Tracks& tracks) {
    const pugi::xml_node sequence = add_element(root, "sequence", {{"id", "sequence-1"}, {"explodedTracks", "true"}});
    add_fields(sequence, {{"name", edit_.title}, {"duration", edit_.frame_count()}});
    add_rate(sequence, edit_.rate);
    add_timecode(sequence, {edit_.start_frame, edit_.drop_frame}, edit_.rate);
    const pugi::xml_node media = add_element(sequence, "media");

    const pugi::xml_node video = add_element(media, "video");
    add_picture_format(add_element(video, "format"), edit_.rate, {edit_.width, edit_.height});
    for (const Track& track : tracks.picture) add_picture_track(video, track);

    const pugi::xml_node audio = add_fields(add_element(media, "audio"), {{"numOutputChannels", 2}});
    add_sound_format(add_element(audio, "format"), 48000);
    for (const Track& track : tracks.sound) {
      // A track is mono or stereo throughout.
      for (const bool stereo : {true, false}) {
        Track alike = track;
        std::erase_if(alike.events, [&](const Event& event) { return (channels_of(event) == 2) != stereo; });
        add_sound_tracks(audio, alike, stereo);
      }
    }

    for (const Marker& marker : markers_of(edit_, dialect_.mark_below)) {
      add_fields(add_element(sequence, "marker"),
                 {{"name", marker.name}, {"comment", marker.note}, {"in", marker.frame}, {"out", -1}});
    }
  }

 private:
  void add_picture_track(pugi::xml_node video, const Track& track) {
    const pugi::xml_node element = add_element(video, "track", {{"MZ.TrackName", track.name}});
    for (const Event& event : track.events) {
      const pugi::xml_node item = add_item(element, event, fmt::format("picture-{}", ++picture_items_));
      add_motion(item, event);
      add_speed(item, event);
    }
    add_fields(element, {{"enabled", "TRUE"}, {"locked", "FALSE"}});
  }

  /// The format has one track for each channel. Premiere joins a pair that is marked as "exploded" into stereo.
  void add_sound_tracks(pugi::xml_node audio, const Track& track, bool stereo) {
    std::vector<pugi::xml_node> elements;
    std::vector<int> item_counts;
    const auto id_of = [&](int index) {
      return fmt::format("sound-{}-{}", sound_tracks_ + index + 1, item_counts[index]);
    };
    for (const Event& event : track.events) {
      for (int index = 0; index < channels_of(event); ++index) {
        if (index == std::ssize(elements)) {
          elements.push_back(add_element(audio, "track",
                                         {{"MZ.TrackName", track.name},
                                          {"currentExplodedTrackIndex", stereo ? index : 0},
                                          {"totalExplodedTrackCount", stereo ? 2 : 1},
                                          {"premiereTrackType", stereo ? "Stereo" : "Mono"}}));
          item_counts.push_back(0);
        }
        ++item_counts[index];
      }
      for (int index = 0; index < channels_of(event); ++index) {
        const pugi::xml_node item = add_item(elements[index], event, id_of(index));
        add_attributes(item, {{"premiereChannelType", stereo ? "stereo" : "mono"}});
        add_fields(add_element(item, "sourcetrack"),
                   {{"mediatype", "audio"}, {"trackindex", channels_before(event) + index + 1}});
        add_speed(item, event);
        if (event.gain_db() != 0) add_level(item, event.gain_db());
        for (int other = 0; channels_of(event) > 1 && other < channels_of(event); ++other) {
          const pugi::xml_node link = add_fields(add_element(item, "link"), {{"linkclipref", id_of(other)},
                                                                             {"mediatype", "audio"},
                                                                             {"trackindex", sound_tracks_ + other + 1},
                                                                             {"clipindex", item_counts[other]}});
          if (stereo) add_fields(link, {{"groupindex", 1}});
        }
      }
    }
    for (int index = 0; index < std::ssize(elements); ++index) {
      add_fields(elements[index], {{"enabled", xml_bool(!track.hidden)}, {"locked", "FALSE"}});
      if (stereo) add_fields(elements[index], {{"outputchannelindex", index + 1}});
    }
    sound_tracks_ += std::ssize(elements);
  }

  /// `in` and `out` are on the sequence's grid. Some readers follow the item's rate, so that is the sequence's too.
  pugi::xml_node add_item(pugi::xml_node track, const Event& event, const std::string& id) {
    const MediaInfo& media = event.clip->media;
    const auto [file, is_new] = file_numbers_.emplace(media.path, file_numbers_.size() + 1);
    const RetimedFile retimed = retimed_file(event, edit_.rate, event.speed);
    const pugi::xml_node item = add_element(track, "clipitem", {{"id", id}});
    add_fields(item, {{"masterclipid", fmt::format("master-{}", file->second)},
                      {"name", media.path.filename().string()},
                      {"enabled", xml_bool(is_chosen(event, edit_))},
                      {"duration", retimed.length}});
    add_rate(item, edit_.rate);
    add_fields(item, {{"start", event.finished.begin},
                      {"end", event.finished.end},
                      {"in", retimed.begin},
                      {"out", retimed.begin + event.finished.length()}});
    const pugi::xml_node element = add_element(item, "file", {{"id", fmt::format("file-{}", file->second)}});
    if (is_new) describe_file(element, media);
    return item;
  }

  void describe_file(pugi::xml_node file, const MediaInfo& media) const {
    const FrameRate rate = media.video ? nearest_xmeml_rate(media.video->rate) : edit_.rate;
    const UrlStyle style = editor_ == Editor::kPremiere ? UrlStyle::kPremiere : UrlStyle::kStandard;
    add_fields(file, {{"name", media.path.filename().string()},
                      {"pathurl", file_url(mapped_path(media.path, dialect_.path_maps), style)}});
    add_rate(file, rate);
    add_fields(file, {{"duration", whole_frames(media, rate)}});
    add_timecode(file, media_start(media, editor_).timecode_at(rate).value_or(StartTimecode{}), rate);
    const pugi::xml_node streams = add_element(file, "media");
    if (std::optional<VideoInfo> video = media.video) {
      if (editor_ == Editor::kPremiere && video->rotation % 180 != 0) std::swap(video->width, video->height);
      add_picture_format(add_element(streams, "video"), rate, *video);
    }
    for (const int stream : streams_in_file_order(media)) {
      const pugi::xml_node audio = add_element(streams, "audio");
      add_sound_format(audio, media.sound_stream(stream).sample_rate);
      add_fields(audio, {{"channelcount", media.sound_stream(stream).channels}});
    }
  }

  /// On import, Resolve turns a picture upright and fits it into the frame. Premiere does neither.
  void add_motion(pugi::xml_node item, const Event& event) const {
    const Transform transform = transform_of(event, edit_);
    if (editor_ != Editor::kPremiere) {
      const FittedTransform fitted = after_fitting_in_resolve(transform, edit_, event.shot);
      if (!fitted.is_neutral()) add_basic_motion(item, fitted.zoom, fitted.rotation, fitted.pan, -fitted.tilt);
      return;
    }
    const VideoInfo& video = *event.clip->media.video;
    const int rotation = (video.rotation + transform.rotation) % 360;
    if (transform.scale == 1 && rotation == 0 && !event.crop) return;
    const ImageSize stored = rotated_size(video, video.rotation);
    add_basic_motion(item, transform.scale, rotation, transform.x / stored.width, transform.y / stored.height);
  }

  void add_speed(pugi::xml_node item, const Event& event) const {
    if (event.speed == 1) return;
    add_time_remap(item, event, retimed_file(event, edit_.rate, event.speed),
                   whole_frames(event.clip->media, edit_.rate));
  }

  const Edit& edit_;
  const Dialect& dialect_;
  Editor editor_;
  std::map<std::filesystem::path, size_t> file_numbers_;
  int picture_items_ = 0, sound_tracks_ = 0;
};

}  // namespace

std::string to_xmeml(const Edit& edit, const Dialect& dialect) {
  const Tracks tracks = tracks_of(edit, dialect.flat ? TrackLayout::kCutAlone : TrackLayout::kTrackPerCamera);
  if (nearest_xmeml_rate(edit.rate) != edit.rate) {
    fail("FCP7 XML cannot state {} frames a second; write .otio, or choose a standard `rate`",
         format_frame_rate(edit.rate));
  }
  pugi::xml_document document;
  XmemlWriter(edit, dialect).add_sequence(add_root(document, "xmeml", {{"version", 4}}, /*has_doctype=*/true), tracks);
  return xml_text(document);
}

}  // namespace sav
