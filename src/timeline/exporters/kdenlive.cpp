#include <array>
#include <map>
#include <ranges>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "timeline/exporters/markers.h"
#include "timeline/exporters/mlt.h"
#include "timeline/exporters/mlt_document.h"
#include "timeline/exporters/one_line.h"
#include "timeline/media_files.h"

namespace sav {
namespace {

/// Kdenlive's mark on the transitions that it adds itself, and does not show.
constexpr int kInternal = 237;
/// Indices into its default colours, in the order of Marker::Kind: blue, orange and green.
constexpr std::array kGuideTypes{1, 6, 3};

using BinIds = std::map<std::filesystem::path, size_t>;

std::string guides_of(const std::vector<Marker>& markers) {
  nlohmann::json guides = nlohmann::json::array();
  for (const Marker& marker : markers) {
    guides.push_back({{"pos", marker.frame},
                      {"comment", one_line(marker.text())},
                      {"type", kGuideTypes.at(static_cast<size_t>(marker.kind))}});
  }
  return guides.dump();
}

BinIds add_bin(MltDocument& document, const Edit& edit, const Dialect& dialect) {
  BinIds ids;
  std::vector<pugi::xml_node> producers;
  for (const MediaInfo* media : files_of(edit.shoot)) {
    const size_t id = producers.size() + 2;
    ids[media->path] = id;
    producers.push_back(add_properties(document.add_file(*media), {{"kdenlive:id", id}, {"kdenlive:folderid", -1}}));
  }
  const Tracks& tracks = document.tracks();
  const size_t top_track = tracks.picture.size() + tracks.sound.size() - 1;
  const pugi::xml_node bin =
      add_properties(document.add_playlist("main_bin"),
                     {{"kdenlive:docproperties.version", "1.04"},
                      {"kdenlive:docproperties.kdenliveversion", "22.12.3"},
                      // It names the project's cache folder, and must be a number.
                      {"kdenlive:docproperties.documentid", 1'000'000'000'000 + edit.frame_count()},
                      {"kdenlive:docproperties.audioChannels", 2},
                      {"kdenlive:docproperties.activeTrack", top_track},
                      {"kdenlive:docproperties.guides", guides_of(markers_of(edit, dialect.mark_below))},
                      {"xml_retain", 1}});
  add_bin_entries(bin, producers);
  return ids;
}

/// The effect that Kdenlive calls Transform, with one key frame at the clip's beginning.
void add_transform_effect(pugi::xml_node entry, const Event& event, const Edit& edit) {
  const std::optional<std::string> rectangle = filter_rectangle(event, edit);
  if (!rectangle) return;
  const std::string in = entry.attribute("in").value();
  add_properties(add_element(entry, "filter"),
                 {{"mlt_service", "qtblend"},
                  {"rect", fmt::format("{}={}", in, *rectangle)},
                  {"rotation", fmt::format("{}={}", in, edit.shoot.cameras[event.camera].rotation)},
                  {"rotate_center", 1},
                  {"compositing", 0},
                  {"distort", 0}});
}

/// A track is a tractor of two playlists; the second holds what overlaps in a mix.
void add_track(MltDocument& document, int index, const Track& track, bool is_sound, const BinIds& ids,
               const Edit& edit) {
  std::map<std::pair<const Clip*, double>, pugi::xml_node> producers;
  const auto producer_of = [&](const Event& event) {
    pugi::xml_node& producer = producers[{event.clip, event.speed}];
    if (producer) return producer;
    producer = add_properties(document.add_source(event), {{"kdenlive:id", ids.at(event.clip->media.path)},
                                                           {"set.test_audio", is_sound ? 0 : 1},
                                                           {"set.test_image", is_sound ? 1 : 0}});
    if (is_sound) choose_stream(producer, event);
    return producer;
  };
  const std::string first = fmt::format("playlist{}", 2 * index), second = fmt::format("playlist{}", 2 * index + 1);
  const pugi::xml_node playlist = document.add_track(first, track, producer_of);
  auto event = track.events.begin();
  for (const pugi::xml_node entry : playlist.children("entry")) {
    add_properties(entry, {{"kdenlive:id", ids.at(event->clip->media.path)}});
    if (is_sound) {
      add_sound_filters(entry, *event);
    } else {
      add_transform_effect(entry, *event, edit);
    }
    for (const pugi::xml_node filter : entry.children("filter")) {
      add_properties(filter, {{"kdenlive_id", filter.find_child_by_attribute("name", "mlt_service").child_value()}});
    }
    ++event;
  }
  document.add_playlist(second);

  const pugi::xml_node tractor = document.add("tractor", fmt::format("tractor{}", index), edit.frame_count());
  add_properties(tractor, {{"kdenlive:track_name", track.name}, {"kdenlive:timeline_active", 1}});
  if (is_sound) add_properties(tractor, {{"kdenlive:audio_track", 1}});
  const char* const hidden = track.hidden ? "both" : is_sound ? "video" : "audio";
  for (const std::string& id : {first, second}) add_element(tractor, "track", {{"producer", id}, {"hide", hidden}});
}

}  // namespace

std::string to_kdenlive(const Edit& edit, const Dialect& dialect) {
  MltDocument document(edit, dialect);
  const Tracks& tracks = document.tracks();
  const BinIds ids = add_bin(document, edit, dialect);
  document.add_black("black_track");
  int count = 0;
  // Kdenlive lists its tracks from the bottom up, and A1 is the highest of the sound's.
  for (const Track& track : tracks.sound | std::views::reverse) {
    add_track(document, count++, track, /*is_sound=*/true, ids, edit);
  }
  for (const Track& track : tracks.picture) add_track(document, count++, track, /*is_sound=*/false, ids, edit);

  const pugi::xml_node tractor = document.add("tractor", "maintractor", edit.frame_count());
  add_element(tractor, "track", {{"producer", "black_track"}});
  for (int i = 0; i < count; ++i) add_element(tractor, "track", {{"producer", fmt::format("tractor{}", i)}});
  // Kdenlive adds the transitions between picture tracks when it opens the project.
  for (int track = 1; track <= std::ssize(tracks.sound); ++track) {
    add_properties(add_transition(tractor, "mix", 0, track),
                   {{"kdenlive_id", "mix"}, {"internal_added", kInternal}, {"accepts_blanks", 1}, {"sum", 1}});
  }
  return document.text();
}

}  // namespace sav
