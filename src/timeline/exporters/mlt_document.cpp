#include "timeline/exporters/mlt_document.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "timeline/exporters/one_line.h"
#include "timeline/exporters/retiming.h"
#include "timeline/exporters/transform.h"
#include "timeline/media_files.h"

namespace sav {
namespace {

/// MLT mixes a file down to the project's two channels before any filter sees it.
void warn_of_mixdown(const Shoot& shoot) {
  for (const Clip& clip : shoot.sound) {
    const SoundTrack track = shoot.heard_of(clip);
    const int channels = clip.media.sound_stream(track.stream).channels;
    if (!track.channel || channels <= 2) continue;
    spdlog::warn(
        "{}: Shotcut and Kdenlive mix its {} channels down, and cannot play channel {} alone; "
        "save that channel as a file of its own and give it with `audio`",
        clip.media.path.string(), channels, *track.channel + 1);
    return;
  }
}

/// Measured with MLT 7.12: the sound fell silent at some speeds from 9 to 14, and rose in pitch at 32 and more.
void warn_of_fast_sound(const Edit& edit) {
  constexpr int kSafeSpeed = 8;
  const auto fast = std::ranges::find_if(edit.shots, [](const Shot& shot) { return shot.speed > kSafeSpeed; });
  if (fast == edit.shots.end() || edit.shoot.sound.empty()) return;
  spdlog::warn(
      "Shotcut and Kdenlive can lose the sound or its pitch at a speed above {}, first in shot {}; listen to it there, "
      "or write .mp4",
      kSafeSpeed, fast - edit.shots.begin() + 1);
}

/// MLT retimes a file by reading it at a frame rate whose numerator it rounds down. An hour into a file, the speed that
/// results can be a second ahead.
RetimedFile warped_file(const Event& event, FrameRate rate) {
  const double numerator = rate.num < 1000 ? rate.num * 1000 : rate.num;
  return retimed_file(event, rate, numerator / std::floor(numerator / event.speed));
}

}  // namespace

pugi::xml_node add_properties(pugi::xml_node element, XmlPairs properties) {
  for (const auto& [name, value] : properties) {
    // MLT takes a value that starts with '@' for an expression to evaluate.
    const std::string text = value.text.starts_with('@') ? "\u2060" + value.text : value.text;
    add_element(element, "property", {{"name", name}}).text() = text.c_str();
  }
  return element;
}

pugi::xml_node add_transition(pugi::xml_node tractor, const char* service, int lower, int upper) {
  return add_properties(add_element(tractor, "transition"),
                        {{"mlt_service", service}, {"a_track", lower}, {"b_track", upper}, {"always_active", 1}});
}

MltDocument::MltDocument(const Edit& edit, const Dialect& dialect)
    : edit_(edit),
      dialect_(dialect),
      tracks_(tracks_of(edit, dialect.flat ? TrackLayout::kCutAlone : TrackLayout::kCutOnTop)),
      root_(add_root(document_, "mlt", {{"LC_NUMERIC", "C"}, {"version", "7.0.0"}, {"producer", "main_bin"}},
                     /*has_doctype=*/false)) {
  warn_of_mixdown(edit.shoot);
  warn_of_fast_sound(edit);
  const int divisor = std::gcd(edit.width, edit.height);
  add_element(root_, "profile",
              {{"description", fmt::format("{}x{} {} fps", edit.width, edit.height, format_frame_rate(edit.rate))},
               {"width", edit.width},
               {"height", edit.height},
               {"progressive", 1},
               {"sample_aspect_num", 1},
               {"sample_aspect_den", 1},
               {"display_aspect_num", edit.width / divisor},
               {"display_aspect_den", edit.height / divisor},
               {"frame_rate_num", edit.rate.num},
               {"frame_rate_den", edit.rate.den},
               {"colorspace", 709}});
}

pugi::xml_node MltDocument::add(const char* tag, const std::string& id, int64_t length) {
  return add_element(root_, tag, {{"id", id}, {"in", 0}, {"out", length - 1}});
}

pugi::xml_node MltDocument::add_playlist(const std::string& id) { return add_element(root_, "playlist", {{"id", id}}); }

void MltDocument::add_black(const std::string& id) {
  add_properties(add("producer", id, edit_.frame_count()), {{"length", edit_.frame_count()},
                                                            {"eof", "continue"},
                                                            {"resource", "black"},
                                                            {"aspect_ratio", 1},
                                                            {"mlt_service", "color"},
                                                            {"mlt_image_format", "rgba"},
                                                            {"set.test_audio", 0}});
}

std::string MltDocument::path_of(const MediaInfo& media) const {
  std::string path = mapped_path(media.path, dialect_.path_maps);
  // MLT takes plain paths, in which "\?" starts a list of options.
  if (one_line(path) != path || path.find("\\?") != std::string::npos) {
    fail(
        "{}: an MLT project cannot name this file, for its path has a control character, \"\\?\" or bytes that are not "
        "UTF-8; rename it",
        one_line(path));
  }
  return path;
}

pugi::xml_node MltDocument::add_producer(int64_t length, const std::string& resource, const char* service) {
  return add_properties(add("producer", fmt::format("producer{}", ++producer_count_), length),
                        {{"length", length}, {"eof", "pause"}, {"resource", resource}, {"mlt_service", service}});
}

pugi::xml_node MltDocument::add_file(const MediaInfo& media) {
  return add_producer(std::max<int64_t>(whole_frames(media, edit_.rate), 1), path_of(media), "avformat");
}

pugi::xml_node MltDocument::add_source(const Event& event) {
  if (event.speed == 1) return add_file(event.clip->media);
  const std::string path = path_of(event.clip->media), speed = fmt::to_string(event.speed);
  return add_properties(add_producer(warped_file(event, edit_.rate).length, speed + ":" + path, "timewarp"),
                        {{"warp_speed", speed}, {"warp_resource", path}, {"warp_pitch", 1}});
}

pugi::xml_node MltDocument::add_track(const std::string& id, const Track& track,
                                      const std::function<pugi::xml_node(const Event&)>& producer_of) {
  std::vector<pugi::xml_node> producers(track.events.size());
  std::ranges::transform(track.events, producers.begin(), producer_of);
  const pugi::xml_node playlist = add_playlist(id);
  int64_t position = 0;
  for (size_t i = 0; i < producers.size(); ++i) {
    const Event& event = track.events[i];
    if (event.finished.begin > position) add_element(playlist, "blank", {{"length", event.finished.begin - position}});
    const int64_t in = warped_file(event, edit_.rate).begin;
    add_element(
        playlist, "entry",
        {{"producer", producers[i].attribute("id").value()}, {"in", in}, {"out", in + event.finished.length() - 1}});
    position = event.finished.end;
  }
  return playlist;
}

void add_bin_entries(pugi::xml_node bin, const std::vector<pugi::xml_node>& producers) {
  for (const pugi::xml_node producer : producers) {
    add_element(
        bin, "entry",
        {{"producer", producer.attribute("id").value()}, {"in", 0}, {"out", producer.attribute("out").value()}});
  }
}

void choose_stream(pugi::xml_node producer, const Event& event) {
  const std::optional<int> index = event.clip->media.sound_stream(event.track.stream).stream_index;
  if (index) add_properties(producer, {{"audio_index", *index}});
}

void add_sound_filters(pugi::xml_node parent, const Event& event) {
  const std::optional<int> channel = event.track.channel;
  if (channel && event.clip->media.sound_stream(event.track.stream).channels == 2) {
    add_properties(add_element(parent, "filter"),
                   {{"mlt_service", "channelcopy"}, {"from", *channel}, {"to", 1 - *channel}});
  }
  if (event.gain_db() != 0) {
    add_properties(add_element(parent, "filter"),
                   {{"mlt_service", "volume"}, {"level", fmt::format("{:g}", event.gain_db())}});
  }
}

std::optional<std::string> filter_rectangle(const Event& event, const Edit& edit) {
  const Transform transform = transform_of(event, edit);
  if (after_fitting(transform, edit).is_neutral()) return std::nullopt;
  const double width = transform.picture.width * transform.scale, height = transform.picture.height * transform.scale;
  return fmt::format("{} {} {} {} 1", decimal_text((edit.width - width) / 2 + transform.x),
                     decimal_text((edit.height - height) / 2 + transform.y), decimal_text(width), decimal_text(height));
}

}  // namespace sav
