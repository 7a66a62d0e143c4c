#include "timeline/otio.h"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "timeline/events.h"

namespace sav {
namespace {

using Json = nlohmann::ordered_json;

std::string file_url(const std::filesystem::path& file) {
  constexpr std::string_view kPlain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
  std::string url = "file://";
  for (const char c : file.generic_string()) {
    url += kPlain.find(c) != std::string_view::npos ? std::string(1, c)
                                                    : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return url;
}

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

Json clip_of(const Event& event, const Edit& edit) {
  const MediaInfo& media = event.clip->media;
  const FrameRate own_rate = media.video ? media.video->rate : edit.rate;
  const int64_t start = media.video && media.video->timecode ? media.video->timecode->frame : 0;
  // A file of variable rate may end within one of its own frames, and a faster edit can use that fraction.
  const double available =
      std::max<double>(whole_frames(media, own_rate), rescaled(whole_frames(media, edit.rate), edit.rate, own_rate));
  const std::string name = media.path.filename().string();

  // Every version of the library reads Clip.1; only 0.15 and later read Clip.2.
  Json clip =
      item("Clip.1", name,
           time_range(rescaled(start, own_rate, edit.rate) + event.source_begin, event.finished.length(), edit.rate));
  clip["media_reference"] = {{"OTIO_SCHEMA", "ExternalReference.1"},
                             {"name", name},
                             {"metadata", Json::object()},
                             {"target_url", file_url(media.path)},
                             {"available_range", time_range(start, available, own_rate)}};
  if (event.camera >= 0) {
    const Camera& camera = edit.shoot.cameras[event.camera];
    const Shot& shot = edit.shots[event.shot];
    clip["metadata"]["sav"] = {{"camera", camera.name},
                               {"view", to_string(camera.view)},
                               {"confidence", shot.confidence},
                               {"reason", shot.reason}};
  }
  return clip;
}

Json track_of(std::string_view name, std::string_view kind, const std::vector<Event>& events, const Edit& edit) {
  Json track = item("Track.1", name);
  track["kind"] = kind;
  Json& children = track["children"] = Json::array();
  int64_t position = 0;
  for (const Event& event : events) {
    const int64_t gap = event.finished.begin - position;
    if (gap > 0) children.push_back(item("Gap.1", "", time_range(0, gap, edit.rate)));
    children.push_back(clip_of(event, edit));
    position = event.finished.end;
  }
  return track;
}

}  // namespace

std::string to_otio(const Edit& edit) {
  Json stack = item("Stack.1", "tracks");
  stack["children"].push_back(track_of("V1", "Video", picture_events(edit), edit));
  if (!edit.shoot.sound.empty()) stack["children"].push_back(track_of("A1", "Audio", sound_events(edit), edit));

  Json timeline = {{"OTIO_SCHEMA", "Timeline.1"}, {"name", edit.title}};
  timeline["metadata"]["sav"] = {
      {"width", edit.width}, {"height", edit.height}, {"drop_frame", edit.drop_frame}, {"made_with", edit.made_with}};
  timeline["global_start_time"] = rational_time(edit.start_frame, edit.rate);
  timeline["tracks"] = std::move(stack);
  // A name that is not UTF-8 is only a label here: the URL keeps the exact bytes.
  return timeline.dump(2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + '\n';
}

}  // namespace sav
