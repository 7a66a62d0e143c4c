#include <map>

#include <fmt/format.h>

#include "timeline/exporters/markers.h"
#include "timeline/exporters/mlt.h"
#include "timeline/exporters/mlt_document.h"
#include "timeline/media_files.h"

namespace sav {
namespace {

pugi::xml_node add_captioned(MltDocument& document, const MediaInfo& media) {
  return add_properties(document.add_file(media), {{"shotcut:caption", media.path.filename().string()}});
}

void add_bin(MltDocument& document, const Shoot& shoot) {
  std::vector<pugi::xml_node> producers;
  for (const MediaInfo* media : files_of(shoot)) producers.emplace_back(add_captioned(document, *media));
  add_bin_entries(add_properties(document.add_playlist("main_bin"), {{"xml_retain", 1}}), producers);
}

/// Shotcut hangs a clip's filters on its producer, so each clip that plays has its own. Hidden ones share, to load
/// faster.
void add_track(MltDocument& document, const std::string& id, const Track& track, const char* kind) {
  std::map<const Clip*, pugi::xml_node> producers;
  const auto producer_of = [&](const Event& event) {
    pugi::xml_node& producer = producers[event.clip];
    if (producer && track.hidden) return producer;
    producer = add_captioned(document, event.clip->media);
    if (event.camera < 0) {
      choose_stream(producer, event);
      add_sound_filters(producer, event);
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
                    {"color", marker.doubtful ? "#E03C31" : "#2F7FE0"}});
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
  for (int i = 0; i < picture_count; ++i) add_track(document, playlist_id(i), tracks.picture[i], "shotcut:video");
  for (int i = 0; i < sound_count; ++i)
    add_track(document, playlist_id(picture_count + i), tracks.sound[i], "shotcut:audio");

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
