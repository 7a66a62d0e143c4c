#include "timeline/exporters/fcpxml.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <tuple>

#include <fmt/format.h>

#include "timeline/editors.h"
#include "timeline/exporters/fcpxml_effects.h"
#include "timeline/exporters/markers.h"
#include "timeline/exporters/tracks.h"
#include "timeline/exporters/xml.h"
#include "timeline/media_files.h"
#include "timeline/sound_lanes.h"

namespace sav {
namespace {

/// Final Cut plays a clip of a nearby rate frame for frame unless told not to, which would lose the sync.
void add_conform_rate(pugi::xml_node clip, FrameRate own_rate) {
  constexpr std::array<std::string_view, 10> kKnown{"23.98", "24", "25", "29.97", "30",
                                                    "47.95", "48", "50", "59.94", "60"};
  const pugi::xml_node conform = add_element(clip, "conform-rate", {{"scaleEnabled", 0}});
  const std::string name = fmt::format("{:.4g}", own_rate.fps());
  if (std::ranges::find(kKnown, name) != kKnown.end()) add_attributes(conform, {{"srcFrameRate", name}});
}

const char* timecode_format(bool drop_frame) { return drop_frame ? "DF" : "NDF"; }

std::string angle_id(int camera) { return fmt::format("camera{}", camera + 1); }

struct Angle {
  std::string id, name;
  std::vector<Event> events;
  bool is_heard = false;
};

/// Each lane of sound is an angle of its own, since Final Cut drops sound that hangs beneath a clip inside an angle.
std::vector<Angle> angles_of(const Edit& edit, Editor editor) {
  std::vector<Angle> angles;
  angles.reserve(edit.shoot.cameras.size());
  for (int camera = 0; camera < std::ssize(edit.shoot.cameras); ++camera) {
    angles.push_back({angle_id(camera), edit.shoot.cameras[camera].name, synced_events(edit, camera)});
  }
  int number = 0;
  for (const SoundLane& lane : sound_lanes(edit)) {
    if (lane.is_camera_sound && editor != Editor::kResolve) continue;  // The camera's own angle has it.
    angles.push_back({++number == 1 ? "sound" : fmt::format("sound{}", number),
                      lane.is_camera_sound ? lane.name + " sound" : lane.name, synced_events(edit, lane), !lane.muted});
  }
  return angles;
}

/// Angles are fitted into this size before any transform. If there is one, each camera keeps all of its pixels.
ImageSize multicam_size(const Edit& edit) {
  const bool is_plain =
      std::ranges::none_of(edit.shots, [](const Shot& shot) { return shot.crop.has_value(); }) &&
      std::ranges::all_of(edit.shoot.cameras, [](const Camera& camera) { return camera.rotation == 0; });
  if (is_plain) return {edit.width, edit.height};
  ImageSize size;
  for (const Camera& camera : edit.shoot.cameras) {
    for (const Clip& clip : camera.clips)
      size = {std::max(size.width, clip.media.video->width), std::max(size.height, clip.media.video->height)};
  }
  return size;
}

struct MulticamCut {
  int shot = 0;
  FrameSpan finished;
  Transform transform;
};

/// One for each shot, unless its camera goes on in a file of another shape that needs another transform.
std::vector<MulticamCut> multicam_cuts(const Edit& edit, ImageSize multicam) {
  std::vector<MulticamCut> cuts;
  for (const Event& event : picture_events(edit)) {
    const Transform transform = inside_multicam(transform_of(event, edit), multicam);
    if (cuts.empty() || cuts.back().shot != event.shot || !is_alike(cuts.back().transform, transform))
      cuts.push_back({event.shot, event.finished, transform});
    cuts.back().finished.end = event.finished.end;
  }
  return cuts;
}

class FcpxmlWriter {
 public:
  FcpxmlWriter(const Edit& edit, const Dialect& dialect, pugi::xml_node root)
      : edit_(edit),
        editor_(dialect.editor.value_or(Editor::kFinalCut)),
        markers_(markers_of(edit, dialect.mark_below)),
        resources_(add_element(root, "resources")),
        format_(format_id({edit.width, edit.height, edit.rate})),
        event_(add_element(add_element(root, "library"), "event", {{"name", edit.title}})) {
    for (const MediaInfo* media : files_of(edit.shoot)) add_asset(*media, mapped_path(media->path, dialect.path_maps));
  }

  void add_multicam_project() {
    const std::vector<Angle> angles = angles_of(edit_, editor_);
    FrameSpan all = edit_.shots.front().shoot;
    for (const Angle& angle : angles) {
      const std::vector<Event>& events = angle.events;
      if (events.empty()) continue;
      all = {std::min(all.begin, events.front().finished.begin), std::max(all.end, events.back().finished.end)};
    }

    const ImageSize size = multicam_size(edit_);
    const std::string format = format_id({size.width, size.height, edit_.rate});
    const std::string id = new_id(), name = edit_.title + " multicam";
    const pugi::xml_node multicam =
        add_element(add_element(resources_, "media", {{"id", id}, {"name", name}}), "multicam",
                    {{"format", format}, {"tcStart", "0s"}, {"tcFormat", timecode_format(edit_.drop_frame)}});
    for (const Angle& angle : angles) add_angle(multicam, angle, all.begin);

    const auto add_multicam_clip = [&](pugi::xml_node parent, int camera, const PlayedPart& part) {
      const pugi::xml_node clip = add_element(
          parent, "mc-clip",
          {{"ref", id}, {"name", name}, {"start", part.start().text()}, {"duration", time(part.finished_length)}});
      add_time_map(clip, part);
      add_adjust_volume(clip, speed_gain_db(part.speed), editor_);
      add_element(clip, "mc-source", {{"angleID", angle_id(camera)}, {"srcEnable", "video"}});
      for (const Angle& angle : angles) {
        if (angle.is_heard) add_element(clip, "mc-source", {{"angleID", angle.id}, {"srcEnable", "audio"}});
      }
      return clip;
    };
    // For the browser.
    add_multicam_clip(event_, edit_.shots.front().camera, {edit_.rate, {}, all.length(), 0, all.length()});
    const pugi::xml_node spine = add_spine();
    for (const auto& [index, finished, transform] : multicam_cuts(edit_, size)) {
      const Shot& shot = edit_.shots[index];
      const int64_t begin = shoot_frame_at(shot, finished.begin);
      const PlayedPart part{edit_.rate, {}, all.length(), begin - all.begin, finished.length(), shot.speed};
      const pugi::xml_node clip = add_multicam_clip(spine, shot.camera, part);
      add_attributes(clip, {{"offset", time(edit_.start_frame + finished.begin)}});
      add_adjust_transform(clip.child("mc-source"), transform, edit_, index, editor_);
      if (editor_ == Editor::kFinalCut) add_idle_angles(clip, angles, index, begin, size);
      add_markers(clip, finished, part.start());
    }
  }

  void add_flat_project() {
    const Tracks tracks = tracks_of(edit_, TrackLayout::kCutAlone);
    std::vector<size_t> next(tracks.sound.size());  // By lane.
    const pugi::xml_node spine = add_spine();
    for (const Event& event : tracks.picture.front().events) {
      pugi::xml_node clip = add_stream_clip(spine, event, frames(edit_.start_frame + event.finished.begin));
      add_adjust_transform(clip, transform_of(event, edit_), edit_, event.shot, editor_);
      clip.append_move(clip.child("video"));  // The DTD wants it after the adjustments.
      for (int lane = 0; lane < std::ssize(next); ++lane) {
        const std::vector<Event>& sound = tracks.sound[lane].events;
        for (size_t& i = next[lane]; i < sound.size() && sound[i].finished.begin < event.finished.end; ++i) {
          const RationalTime offset = start_of(event) + frames(sound[i].finished.begin - event.finished.begin);
          add_attributes(add_stream_clip(clip, sound[i], offset), {{"lane", -1 - lane}});
        }
      }
      add_markers(clip, event.finished, start_of(event));
    }
  }

 private:
  struct Asset {
    std::string id, format;
    RationalTime start, duration;
    bool drop_frame = false;
  };

  [[nodiscard]] RationalTime frames(int64_t count) const { return RationalTime::of(count, edit_.rate); }
  [[nodiscard]] std::string time(int64_t count) const { return frames(count).text(); }
  [[nodiscard]] PlayedPart part_of(const Event& event) const {
    const MediaInfo& media = event.clip->media;
    return {edit_.rate,         assets_.at(media.path).start, whole_frames(media, edit_.rate),
            event.source_begin, event.finished.length(),      event.speed};
  }
  [[nodiscard]] RationalTime start_of(const Event& event) const { return part_of(event).start(); }
  std::string new_id() { return fmt::format("r{}", ++resource_count_); }

  std::string format_id(const VideoInfo& video) {
    const std::string frame = RationalTime::of(1, video.rate).text();
    const int stored = stored_width(video), divisor = std::gcd(stored, video.width);
    std::string& id = formats_[{video.width, stored, video.height, frame, video.field_order}];
    if (!id.empty()) return id;
    id = new_id();
    const pugi::xml_node format = add_element(
        resources_, "format", {{"id", id}, {"frameDuration", frame}, {"width", stored}, {"height", video.height}});
    if (stored != video.width) add_attributes(format, {{"paspH", video.width / divisor}, {"paspV", stored / divisor}});
    if (video.field_order != FieldOrder::kProgressive) {
      add_attributes(format,
                     {{"fieldOrder", video.field_order == FieldOrder::kTopFirst ? "upper first" : "lower first"}});
    }
    return id;
  }

  void add_asset(const MediaInfo& media, const std::string& path) {
    const MediaStart start = media_start(media, editor_);
    const FrameRate own_rate = media.video ? media.video->rate : FrameRate{media.audio->sample_rate, 1};
    const int64_t count = media.video ? whole_frames(media, own_rate) : own_rate.nearest_frame(media.duration);
    Asset& asset = assets_[media.path];
    if (media.video) asset.format = format_id(*media.video);
    asset.id = new_id();
    asset.start = RationalTime::of(start.count, start.rate);
    // A file of variable rate may end within one of its own frames, and a faster edit can use that fraction.
    asset.duration = std::max(RationalTime::of(count, own_rate), frames(whole_frames(media, edit_.rate)));
    asset.drop_frame = start.timecode && start.timecode->drop_frame;

    const pugi::xml_node element = add_element(resources_, "asset",
                                               {{"id", asset.id},
                                                {"name", media.path.filename().string()},
                                                {"start", asset.start.text()},
                                                {"duration", asset.duration.text()}});
    if (media.video) add_attributes(element, {{"hasVideo", 1}, {"format", asset.format}, {"videoSources", 1}});
    if (media.audio) {
      int channels = media.audio->channels;
      for (const AudioInfo& stream : media.more_audio) channels += stream.channels;
      add_attributes(element, {{"hasAudio", 1},
                               {"audioSources", media.sound_streams()},
                               {"audioChannels", channels},
                               {"audioRate", media.audio->sample_rate}});
    }
    add_element(element, "media-rep", {{"kind", "original-media"}, {"src", file_url(path)}});
  }

  void add_angle(pugi::xml_node multicam, const Angle& source, int64_t first_frame) const {
    const pugi::xml_node angle = add_element(multicam, "mc-angle", {{"name", source.name}, {"angleID", source.id}});
    int64_t position = first_frame;
    for (const Event& event : source.events) {
      if (event.finished.begin > position) {
        add_element(angle, "gap",
                    {{"name", "Gap"},
                     {"offset", time(position - first_frame)},
                     {"duration", time(event.finished.begin - position)}});
      }
      const RationalTime offset = frames(event.finished.begin - first_frame);
      if (editor_ == Editor::kResolve || (event.camera < 0 && event.clip->media.sound_streams() > 1)) {
        add_stream_clip(angle, event, offset);
      } else {
        add_asset_clip(angle, event, offset);
      }
      position = event.finished.end;
    }
  }

  /// Final Cut keeps a transform for each angle of a cut. With these, another angle is upright and fitted when chosen.
  void add_idle_angles(pugi::xml_node clip, const std::vector<Angle>& angles, int shot, int64_t frame,
                       ImageSize size) const {
    for (int camera = 0; camera < std::ssize(edit_.shoot.cameras); ++camera) {
      const std::vector<Event>& events = angles[camera].events;
      const auto event = std::ranges::upper_bound(events, frame, {}, [](const Event& e) { return e.finished.end; });
      if (camera == edit_.shots[shot].camera || event == events.end()) continue;
      const Transform transform = inside_multicam(transform_of(*event, edit_), size);
      if (after_fitting(transform, edit_).is_neutral()) continue;
      add_adjust_transform(add_element(clip, "mc-source", {{"angleID", angle_id(camera)}, {"srcEnable", "none"}}),
                           transform, edit_, shot, editor_);
    }
  }

  pugi::xml_node add_timed(pugi::xml_node parent, const char* tag, const Event& event, RationalTime offset) const {
    const MediaInfo& media = event.clip->media;
    const pugi::xml_node clip = add_element(parent, tag,
                                            {{"name", media.path.filename().string()},
                                             {"offset", offset.text()},
                                             {"start", start_of(event).text()},
                                             {"duration", time(event.finished.length())}});
    if (media.video) {
      const Asset& asset = assets_.at(media.path);
      add_attributes(clip, {{"format", asset.format}, {"tcFormat", timecode_format(asset.drop_frame)}});
      if (media.video->rate != edit_.rate) add_conform_rate(clip, media.video->rate);
    }
    add_time_map(clip, part_of(event));
    if (event.camera < 0) add_adjust_volume(clip, event.gain_db(), editor_);
    return clip;
  }

  /// A camera keeps its own sound, which the editor can then switch to.
  void add_asset_clip(pugi::xml_node parent, const Event& event, RationalTime offset) const {
    const MediaInfo& media = event.clip->media;
    const pugi::xml_node clip = add_timed(parent, "asset-clip", event, offset);
    add_attributes(clip, {{"ref", assets_.at(media.path).id}});
    if (media.audio) add_attributes(clip, {{"audioRole", "dialogue"}});
    if (event.camera >= 0) return;
    if (media.video) add_attributes(clip, {{"srcEnable", "audio"}});
    for (int channel = 0; event.track.channel && channel < media.audio->channels; ++channel) {
      add_element(clip, "audio-channel-source",
                  {{"srcCh", channel + 1}, {"role", "dialogue"}, {"active", channel == event.track.channel ? 1 : 0}});
    }
  }

  /// Holds the picture or the sound alone. Resolve ignores `srcEnable`, and would let a camera's sound leak in.
  pugi::xml_node add_stream_clip(pugi::xml_node parent, const Event& event, RationalTime offset) const {
    const Asset& asset = assets_.at(event.clip->media.path);
    const pugi::xml_node clip = add_timed(parent, "clip", event, offset);
    const pugi::xml_node stream = add_element(clip, event.camera < 0 ? "audio" : "video",
                                              {{"ref", asset.id},
                                               {"offset", asset.start.text()},
                                               {"start", asset.start.text()},
                                               {"duration", asset.duration.text()}});
    if (const std::vector<int> streams = streams_in_file_order(event.clip->media);
        event.camera < 0 && streams.size() > 1) {
      add_attributes(stream, {{"srcID", std::ranges::find(streams, event.track.stream) - streams.begin() + 1}});
    }
    if (event.track.channel) add_attributes(stream, {{"srcCh", *event.track.channel + 1}});
    return clip;
  }

  /// Always stereo: Final Cut refuses a mono sequence.
  [[nodiscard]] pugi::xml_node add_spine() const {
    const pugi::xml_node sequence = add_element(add_element(event_, "project", {{"name", edit_.title}}), "sequence",
                                                {{"format", format_},
                                                 {"duration", time(edit_.frame_count())},
                                                 {"tcStart", time(edit_.start_frame)},
                                                 {"tcFormat", timecode_format(edit_.drop_frame)},
                                                 {"audioLayout", "stereo"},
                                                 {"audioRate", "48k"}});
    return add_element(sequence, "spine");
  }

  void add_markers(pugi::xml_node clip, FrameSpan finished, RationalTime start) const {
    for (const Marker& marker : markers_in(markers_, finished)) {
      const pugi::xml_node element =
          add_element(clip, marker.kind == Marker::Kind::kChapter ? "chapter-marker" : "marker",
                      {{"start", (start + frames(marker.frame - finished.begin)).text()},
                       {"duration", time(1)},
                       {"value", marker.name}});
      if (marker.kind == Marker::Kind::kChapter) add_attributes(element, {{"posterOffset", "0s"}});
      if (marker.kind == Marker::Kind::kToDo) add_attributes(element, {{"completed", 0}});
      if (!marker.note.empty()) add_attributes(element, {{"note", marker.note}});
    }
  }

  const Edit& edit_;
  Editor editor_;
  std::vector<Marker> markers_;
  int resource_count_ = 0;
  std::map<std::tuple<int, int, int, std::string, FieldOrder>, std::string> formats_;
  std::map<std::filesystem::path, Asset> assets_;
  pugi::xml_node resources_;
  std::string format_;  ///< The timeline's.
  pugi::xml_node event_;
};

}  // namespace

std::string to_fcpxml(const Edit& edit, const Dialect& dialect) {
  validate(edit);
  warn_of_unopened_media(edit.shoot, dialect.editor.value_or(Editor::kFinalCut));
  pugi::xml_document document;
  FcpxmlWriter writer(edit, dialect, add_root(document, "fcpxml", {{"version", "1.10"}}, /*has_doctype=*/true));
  if (dialect.flat) {
    writer.add_flat_project();
  } else {
    writer.add_multicam_project();
  }
  return xml_text(document);
}

}  // namespace sav
