#include "timeline/exporters/otio.h"

#include <algorithm>

#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>

#include "timeline/editors.h"
#include "timeline/exporters/markers.h"
#include "timeline/exporters/refusals.h"
#include "timeline/exporters/tracks.h"
#include "timeline/exporters/transform.h"
#include "timeline/media_files.h"

namespace sav {
namespace {

using Json = nlohmann::ordered_json;

/// Fractional only where the rates differ.
double rescaled(int64_t frames, FrameRate from, FrameRate to) {
  if (from == to) return static_cast<double>(frames);
  return static_cast<double>(frames) * to.num * from.den / (static_cast<double>(to.den) * from.num);
}

Json rational_time(double frames, FrameRate rate) {
  return {{"OTIO_SCHEMA", "RationalTime.1"}, {"rate", rate.fps()}, {"value", frames}};
}

Json time_range(double start, double duration, FrameRate rate) {
  return {{"OTIO_SCHEMA", "TimeRange.1"},
          {"start_time", rational_time(start, rate)},
          {"duration", rational_time(duration, rate)}};
}

/// What every stack, track, clip and gap has.
Json item(std::string_view schema, std::string_view name, Json source_range = nullptr) {
  return {{"OTIO_SCHEMA", schema},
          {"name", name},
          {"metadata", Json::object()},
          {"source_range", std::move(source_range)},
          {"effects", Json::array()},
          {"markers", Json::array()},
          {"enabled", true}};
}

MediaStart start_of(const MediaInfo& media, FrameRate rate, Editor editor) {
  if (editor == Editor::kPremiere) return {};  // It counts an OTIO's ranges from the file's head.
  const MediaStart start = media_start(media, editor);
  if (editor != Editor::kKdenlive || !start.timecode) return start;
  // Kdenlive subtracts the timecode's label as read at the timeline's rate.
  return {start.timecode_at(rate)->frame, rate};
}

Json time_warp(double speed) {
  return {{"OTIO_SCHEMA", "LinearTimeWarp.1"},
          {"name", ""},
          {"metadata", Json::object()},
          {"effect_name", "LinearTimeWarp"},
          {"time_scalar", speed}};
}

/// Resolve refuses the whole file if one of these numbers has no decimal point.
Json resolve_parameter(const char* id, double value, double neutral, double least, double most) {
  return {{"Parameter ID", id},       {"Parameter Value", value},     {"Default Parameter Value", neutral},
          {"Variant Type", "Double"}, {"Key Frames", Json::object()}, {"minValue", least},
          {"maxValue", most}};
}

/// OTIO has no transform of its own. Resolve's turns anticlockwise.
Json resolve_transform(const FittedTransform& transform) {
  Json effect = {{"OTIO_SCHEMA", "Effect.1"}, {"name", ""}, {"effect_name", "Resolve Effect"}};
  effect["metadata"]["Resolve_OTIO"] = {
      {"Effect Name", "Transform"},
      {"Name", "Transform"},
      {"Type", 2},
      {"Display Type", 1},
      {"Enabled", true},
      {"Parameters",
       {resolve_parameter("transformationZoomX", transform.zoom, 1, 0, 100),
        resolve_parameter("transformationZoomY", transform.zoom, 1, 0, 100),
        resolve_parameter("transformationPan", transform.pan, 0, -4, 4),
        resolve_parameter("transformationTilt", transform.tilt, 0, -4, 4),
        resolve_parameter("transformationRotationAngle", -transform.rotation, 0, -100'000, 100'000)}}};
  return effect;
}

Json clip_of(const Event& event, const Edit& edit, const Dialect& dialect) {
  const MediaInfo& media = event.clip->media;
  const FrameRate own_rate = media.video ? media.video->rate : edit.rate;
  const Editor editor = dialect.editor.value_or(Editor::kResolve);
  const MediaStart start = start_of(media, edit.rate, editor);
  // A file of variable rate may end within one of its own frames, and a faster edit can use that fraction.
  const double available =
      std::max<double>(whole_frames(media, own_rate), rescaled(whole_frames(media, edit.rate), edit.rate, own_rate));
  const std::string name = media.path.filename().string();

  // Every version of the library reads Clip.1. Resolve writes Clip.2 and bare paths, so it gets the same.
  const bool for_resolve = dialect.editor == Editor::kResolve;
  const std::string path = mapped_path(media.path, dialect.path_maps);
  Json clip = item(for_resolve ? "Clip.2" : "Clip.1", name,
                   time_range(rescaled(start.count, start.rate, edit.rate) + event.source_begin,
                              event.finished.length(), edit.rate));
  if (for_resolve) clip["active_media_reference_key"] = "DEFAULT_MEDIA";
  (for_resolve ? clip["media_references"]["DEFAULT_MEDIA"] : clip["media_reference"]) =
      Json{{"OTIO_SCHEMA", "ExternalReference.1"},
           {"name", name},
           {"metadata", Json::object()},
           {"target_url", for_resolve ? path : file_url(path)},
           {"available_range", time_range(rescaled(start.count, start.rate, own_rate), available, own_rate)}};
  // The range keeps its length on the timeline, and the warp says how much of the source that takes.
  if (event.speed != 1) clip["effects"].push_back(time_warp(event.speed));
  if (event.camera < 0) {
    if (event.track.stream != 0) clip["metadata"]["sav"]["stream"] = event.track.stream + 1;
    if (event.track.channel) clip["metadata"]["sav"]["channel"] = *event.track.channel + 1;
    if (event.gain_db() != 0) clip["metadata"]["sav"]["gain_db"] = event.gain_db();
    return clip;
  }
  const Camera& camera = edit.shoot.cameras[event.camera];
  if (editor == Editor::kResolve) {
    const FittedTransform transform = after_fitting_in_resolve(transform_of(event, edit), edit, event.shot);
    if (!transform.is_neutral()) clip["effects"].push_back(resolve_transform(transform));
  }
  Json& about = clip["metadata"]["sav"] = {{"camera", camera.name}, {"view", to_string(camera.view)}};
  if (camera.rotation != 0) about["rotation"] = camera.rotation;
  if (const std::optional<Crop>& crop = event.crop)
    about["crop"] = {{"x", crop->x}, {"y", crop->y}, {"width", crop->width}, {"height", crop->height}};
  if (is_chosen(event, edit)) {
    about["confidence"] = edit.shots[event.shot].confidence;
    about["reason"] = edit.shots[event.shot].reason;
  }
  return clip;
}

Json track_of(const Track& track, std::string_view kind, const Edit& edit, const Dialect& dialect) {
  Json json = item("Track.1", track.name);
  json["kind"] = kind;
  json["enabled"] = !track.hidden;
  Json& children = json["children"] = Json::array();
  int64_t position = 0;
  for (const Event& event : track.events) {
    const int64_t gap = event.finished.begin - position;
    if (gap > 0) children.push_back(item("Gap.1", "", time_range(0, gap, edit.rate)));
    children.push_back(clip_of(event, edit, dialect));
    children.back()["enabled"] = !track.hidden && is_chosen(event, edit);
    position = event.finished.end;
  }
  return json;
}

Json marker_of(const Marker& marker, FrameRate rate) {
  return {{"OTIO_SCHEMA", "Marker.2"},  {"name", marker.name},     {"comment", marker.note},
          {"metadata", Json::object()}, {"color", marker.color()}, {"marked_range", time_range(marker.frame, 1, rate)}};
}

void refuse_unread_effects(const Edit& edit, Editor editor) {
  if (editor == Editor::kResolve) return;
  const std::string format = fmt::format("OTIO for {}", editor_info(editor).name);
  const std::string remedy = fmt::format("write {} instead", editor_info(editor).best_extension);
  refuse_transforms(edit, format, remedy);
  if (editor == Editor::kKdenlive) refuse_speeds(edit, format, remedy);  // It drops every effect.
}

void warn_of_what_is_unsaid(const Edit& edit, const Tracks& tracks) {
  warn_of_lost_mix(edit.shoot, "an OTIO file");
  const auto is_transformed = [&](const Shot& shot) {
    return shot.crop || edit.shoot.cameras[shot.camera].rotation != 0;
  };
  if (std::ranges::any_of(edit.shots, is_transformed)) {
    spdlog::warn(
        "an OTIO file does not state its frame size, and only Resolve reads its crops and rotation; import it there at "
        "{}x{}",
        edit.width, edit.height);
  }
  for (const Track& track : tracks.sound) {
    const auto fast =
        std::ranges::find_if(track.events, [](const Event& event) { return speed_gain_db(event.speed) != 0; });
    if (track.hidden || fast == track.events.end()) continue;
    spdlog::warn(
        "an OTIO file cannot say that fast sound is played at {:+.0f} dB, first in shot {}; set its level after import",
        speed_gain_db(fast->speed), fast->shot + 1);
    return;
  }
}

}  // namespace

std::string to_otio(const Edit& edit, const Dialect& dialect) {
  // Kdenlive neither reads nor writes `enabled`.
  const TrackLayout layout =
      dialect.editor == Editor::kKdenlive ? TrackLayout::kCutOnTop : TrackLayout::kTrackPerCamera;
  Tracks tracks = tracks_of(edit, dialect.flat ? TrackLayout::kCutAlone : layout);
  refuse_unread_effects(edit, dialect.editor.value_or(Editor::kResolve));
  if (dialect.editor == Editor::kKdenlive) std::erase_if(tracks.sound, [](const Track& track) { return track.hidden; });
  warn_of_what_is_unsaid(edit, tracks);
  Json stack = item("Stack.1", "tracks");
  for (const Track& track : tracks.picture) stack["children"].push_back(track_of(track, "Video", edit, dialect));
  for (const Track& track : tracks.sound) stack["children"].push_back(track_of(track, "Audio", edit, dialect));
  for (const Marker& marker : markers_of(edit, dialect.mark_below))
    stack["markers"].push_back(marker_of(marker, edit.rate));

  Json timeline = {{"OTIO_SCHEMA", "Timeline.1"}, {"name", edit.title}};
  timeline["metadata"]["sav"] = {
      {"width", edit.width}, {"height", edit.height}, {"drop_frame", edit.drop_frame}, {"made_with", edit.made_with}};
  timeline["global_start_time"] = rational_time(edit.start_frame, edit.rate);
  timeline["tracks"] = std::move(stack);
  // A name that is not UTF-8 is only a label here: the URL keeps the exact bytes.
  return timeline.dump(2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + '\n';
}

}  // namespace sav
