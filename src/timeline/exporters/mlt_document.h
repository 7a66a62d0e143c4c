#pragma once

#include <functional>
#include <optional>
#include <string>

#include "sav/export.h"
#include "timeline/exporters/tracks.h"
#include "timeline/exporters/xml.h"

namespace sav {

/// Adds <property name="key">value</property> for each pair, and returns `element`.
pugi::xml_node add_properties(pugi::xml_node element, XmlPairs properties);

/// Adds a transition that joins track `upper` to track `lower` throughout.
pugi::xml_node add_transition(pugi::xml_node tractor, const char* service, int lower, int upper);

/// Lists the whole of each producer in the project's bin.
void add_bin_entries(pugi::xml_node bin, const std::vector<pugi::xml_node>& producers);

/// Makes `producer` play the stream of a sound event.
void choose_stream(pugi::xml_node producer, const Event& event);

/// Adds the filters that put a sound event's channel on both sides and set its level, as far as MLT can.
void add_sound_filters(pugi::xml_node parent, const Event& event);

/// Where a filter is to put the picture before it turns it: "x y width height opacity". Nothing if MLT's own fitting
/// puts it there.
std::optional<std::string> filter_rectangle(const Event& event, const Edit& edit);

/// What Shotcut's and Kdenlive's projects share. MLT wants everything defined before it is referred to.
class MltDocument {
 public:
  /// Throws as validate() does.
  MltDocument(const Edit& edit, const Dialect& dialect);

  [[nodiscard]] const Tracks& tracks() const { return tracks_; }
  [[nodiscard]] std::string text() const { return xml_text(document_); }

  /// Adds an element that lasts `length` frames.
  pugi::xml_node add(const char* tag, const std::string& id, int64_t length);
  pugi::xml_node add_playlist(const std::string& id);
  void add_black(const std::string& id);
  /// A producer of the whole file, under an id of its own.
  pugi::xml_node add_file(const MediaInfo& media);
  /// As add_file(), at the event's speed and with the sound's pitch kept.
  pugi::xml_node add_source(const Event& event);
  /// A playlist of the track's events. `producer_of` is called for each before the playlist is added.
  pugi::xml_node add_track(const std::string& id, const Track& track,
                           const std::function<pugi::xml_node(const Event&)>& producer_of);

 private:
  [[nodiscard]] std::string path_of(const MediaInfo& media) const;
  pugi::xml_node add_producer(int64_t length, const std::string& resource, const char* service);

  const Edit& edit_;
  const Dialect& dialect_;
  Tracks tracks_;
  pugi::xml_document document_;
  pugi::xml_node root_;
  int producer_count_ = 0;
};

}  // namespace sav
