#include <array>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "timeline/exporters/markers.h"
#include "timeline/exporters/mlt.h"
#include "timeline/exporters/mlt_document.h"
#include "timeline/media_files.h"

namespace sav {
namespace {

/// In the order of Marker::Kind: blue, red and green.
constexpr std::array kMarkerColors{"#2F7FE0", "#E03C31", "#2E9E4F"};

pugi::xml_node add_caption(pugi::xml_node producer, const MediaInfo& media, double speed = 1) {
  const std::string name = media.path.filename().string();
  return add_properties(producer, {{"shotcut:caption", speed == 1 ? name : fmt::format("{} ({:g}x)", name, speed)}});
}

/// The filter that Shotcut calls Size, Position & Rotate.
void add_size_and_position(pugi::xml_node producer, const Event& event, const Edit& edit) {
  const std::optional<std::string> rectangle = filter_rectangle(event, edit);
  if (!rectangle) return;
  add_properties(add_element(producer, "filter"),
                 {{"mlt_service", "affine"},
                  {"shotcut:filter", "affineSizePosition"},
                  {"background", "color:#00000000"},
                  {"transition.rect", *rectangle},
                  {"transition.fix_rotate_x", edit.shoot.cameras[event.camera].rotation},
                  {"transition.fill", 1},
                  {"transition.distort", 0},
                  {"transition.halign", "center"},
                  {"transition.valign", "middle"},
                  {"transition.threads", 0}});
}

void add_bin(MltDocument& document, const Shoot& shoot) {
  std::vector<pugi::xml_node> producers;
  for (const MediaInfo* media : files_of(shoot)) producers.emplace_back(add_caption(document.add_file(*media), *media));
  add_bin_entries(add_properties(document.add_playlist("main_bin"), {{"xml_retain", 1}}), producers);
}

/// Shotcut hangs a clip's filters on its producer, so each clip that plays has its own. Hidden ones that are alike
/// share, to load faster.
void add_track(MltDocument& document, const std::string& id, const Track& track, const char* kind, const Edit& edit) {
  std::map<std::pair<const Clip*, double>, pugi::xml_node> shared;
  const auto producer_of = [&](const Event& event) {
    pugi::xml_node own;
    pugi::xml_node& producer = track.hidden && !event.crop ? shared[{event.clip, event.speed}] : own;
    if (producer) return producer;
    producer = add_caption(document.add_source(event), event.clip->media, event.speed);
    // Without this, Shotcut offers no way to change the speed.
    if (event.speed != 1) add_properties(producer, {{"shotcut:producer", "avformat"}});
    if (event.camera < 0) {
      choose_stream(producer, event);
      add_sound_filters(producer, event);
    } else {
      add_size_and_position(producer, event, edit);
    }
    return producer;
  };
  add_properties(document.add_track(id, track, producer_of), {{kind, 1}, {"shotcut:name", track.name}});
}

void add_markers(pugi::xml_node tractor, const std::vector<Marker>& markers) {
  if (markers.empty()) return;
  const pugi::xml_node list = add_element(tractor, "properties", {{"name", "shotcut:markers"}});
  int number = 0;
  for (const Marker& marker : markers) {
    add_properties(add_element(list, "properties", {{"name", number++}}),
                   {{"text", marker.text()},
                    {"start", marker.frame},
                    {"end", marker.frame},
                    {"color", kMarkerColors.at(static_cast<size_t>(marker.kind))}});
  }
}

std::string playlist_id(int index) { return fmt::format("playlist{}", index); }

}  // namespace

std::string to_shotcut(const Edit& edit, const Dialect& dialect) {
  MltDocument document(edit, dialect);
  const Tracks& tracks = document.tracks();
  const int picture_count = std::ssize(tracks.picture), sound_count = std::ssize(tracks.sound);
  add_bin(document, edit.shoot);
  document.add_black("black");
  add_element(document.add_playlist("background"), "entry",
              {{"producer", "black"}, {"in", 0}, {"out", edit.frame_count() - 1}});
  for (int i = 0; i < picture_count; ++i) add_track(document, playlist_id(i), tracks.picture[i], "shotcut:video", edit);
  for (int i = 0; i < sound_count; ++i)
    add_track(document, playlist_id(picture_count + i), tracks.sound[i], "shotcut:audio", edit);

  const pugi::xml_node tractor = document.add("tractor", "timeline", edit.frame_count());
  add_properties(tractor, {{"shotcut", 1}, {"shotcut:projectAudioChannels", 2}});
  add_markers(tractor, markers_of(edit, dialect.mark_below));
  add_element(tractor, "track", {{"producer", "background"}});
  for (int i = 0; i < picture_count; ++i) {
    add_element(tractor, "track",
                {{"producer", playlist_id(i)}, {"hide", tracks.picture[i].hidden ? "both" : "audio"}});
  }
  for (int i = 0; i < sound_count; ++i) {
    add_element(tractor, "track",
                {{"producer", playlist_id(picture_count + i)}, {"hide", tracks.sound[i].hidden ? "both" : "video"}});
  }

  // Shotcut expects these on every track. The lowest picture has nothing to blend with.
  for (int track = 1; track <= picture_count + sound_count; ++track) {
    add_properties(add_transition(tractor, "mix", 0, track), {{"sum", 1}});
    if (track > picture_count) continue;
    add_properties(add_transition(tractor, "frei0r.cairoblend", track == 1 ? 0 : 1, track),
                   {{"disable", track == 1 ? 1 : 0}});
  }
  return document.text();
}

}  // namespace sav
