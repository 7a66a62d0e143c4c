#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <pugixml.hpp>

#include "core/fail.h"
#include "core/text.h"
#include "timeline/importers/nests.h"
#include "timeline/importers/readers.h"

namespace sav {
namespace {

using Node = pugi::xml_node;

constexpr double kPremiereTicksPerSecond = 254'016'000'000;

std::string text(Node parent, const char* name) { return std::string(trim(parent.child(name).text().get())); }
bool is(Node parent, const char* name, std::string_view value) { return to_lower(text(parent, name)) == value; }
bool is_enabled(Node item) { return !is(item, "enabled", "false"); }

double number(Node parent, const char* name) {
  const std::optional<double> value = parse_number(text(parent, name));
  if (!value) {
    fail("the <{}> \"{:.80}\" has no number in <{}>; export it again", parent.name(),
         parent.child("name") ? text(parent, "name") : parent.attribute("id").value(), name);
  }
  return *value;
}

/// In frames a second. An element without a rate has its parent's.
double rate_of(Node element) {
  while (element && !element.child("rate").child("timebase")) element = element.parent();
  const Node rate = element.child("rate");
  if (!rate || number(rate, "timebase") <= 0) fail("has a sequence or a clip without a frame rate; export it again");
  const double timebase = number(rate, "timebase");
  return is(rate, "ntsc", "true") ? std::round(timebase) / 1.001 : timebase;
}

bool is_retimed(Node item) {
  for (const Node filter : item.children("filter")) {
    if (!is_enabled(filter) || !is(filter.child("effect"), "effectid", "timeremap")) continue;
    for (const Node parameter : filter.child("effect").children("parameter")) {
      const std::string id = to_lower(text(parameter, "parameterid")), value = to_lower(text(parameter, "value"));
      if (id == "speed" && std::abs(parse_number(value).value_or(100) - 100) > 1e-3) return true;
      if ((id == "reverse" || id == "variablespeed") && (value == "true" || value == "1")) return true;
    }
  }
  return false;
}

/// In frames of the sequence.
struct Extent {
  Interval<double> played;  ///< The transitions at its ends included, as in `in` and `out`.
  Interval<double> seen;    ///< From cut to cut.
};

double cut_of(Node transition) {
  const std::string alignment = text(transition, "alignment");
  const double start = number(transition, "start"), end = number(transition, "end");
  if (alignment.starts_with("start")) return start;
  return alignment.starts_with("end") ? end : std::floor((start + end) / 2);
}

/// A start or an end of -1 lies in the transition beside the item.
Extent extent_of(Node item) {
  const Interval<double> stated{number(item, "start"), number(item, "end")};
  Extent extent{stated, stated};
  const auto require_transition = [&](Node neighbour) {
    if (std::string_view(neighbour.name()) == "transitionitem") return neighbour;
    fail("the clip \"{:.80}\" starts or ends in a transition that is not there; export it again", text(item, "name"));
  };
  if (stated.begin == -1) {
    const Node transition = require_transition(item.previous_sibling());
    extent.played.begin = number(transition, "start");
    extent.seen.begin = cut_of(transition);
  }
  if (stated.end == -1) {
    const Node transition = require_transition(item.next_sibling());
    extent.played.end = number(transition, "end");
    extent.seen.end = cut_of(transition);
  }
  return extent;
}

/// Premiere and Resolve count `in` and `out` at the sequence's rate, others at the clip's. Gives nothing if the
/// lengths fit neither, as with a change of speed.
std::optional<double> label_rate_of(Node item, double frames_played, double sequence_rate) {
  const double in = number(item, "in"), frames = number(item, "out") - in, own_rate = rate_of(item);
  const auto misfit = [&](double rate) { return std::abs(frames - frames_played / sequence_rate * rate); };
  double rate = misfit(sequence_rate) <= misfit(own_rate) + 0.5 ? sequence_rate : own_rate;
  if (const std::optional<double> ticks = parse_number(text(item, "pproTicksIn")); ticks && misfit(own_rate) < 1) {
    const double seconds = *ticks / kPremiereTicksPerSecond;  // It settles rates as close as 29.97 and 30.
    if (std::abs(in / own_rate - seconds) < std::abs(in / rate - seconds)) rate = own_rate;
  }
  return misfit(rate) <= std::max(2.0, rate / sequence_rate) ? std::optional(rate) : std::nullopt;
}

/// `rate` is the sequence's.
Playback playback_of(Node item, double rate) {
  const Extent extent = extent_of(item);
  const TimeSpan record{timeline_time(extent.seen.begin / rate), timeline_time(extent.seen.end / rate)};
  const std::optional<double> label_rate = label_rate_of(item, extent.played.length(), rate);
  if (!label_rate || is_retimed(item)) return {record, {}, Playback::kUnknownSpeed};
  const double subclip = parse_number(text(item.child("subclipinfo"), "startoffset")).value_or(0);
  return {record, timeline_time((subclip + number(item, "in")) / *label_rate +
                                (extent.seen.begin - extent.played.begin) / rate)};
}

/// An item in an angle of a multiclip is a whole file unless it states its place. A late camera has a `mediadelay`.
Playback angle_playback_of(Node item, double rate) {
  const auto states = [&](const char* name) { return parse_number(text(item, name)).value_or(-1) >= 0; };
  Playback playback = states("start") && states("in") ? playback_of(item, rate) : Playback{{{}, kMaxTime}};
  if (states("mediadelay")) {
    const Time delay = timeline_time(number(item, "mediadelay") / rate);
    playback.record = {delay, delay + playback.record.length()};
  }
  return playback;
}

class XmemlReader {
 public:
  XmemlReader(Node root, FileFinder& finder) : finder_(finder) {
    constexpr const char* kDefinitions =
        "//*[self::file or self::sequence or self::clip or self::multiclip][@id and *]";
    for (const pugi::xpath_node& found : root.select_nodes(kDefinitions)) {
      definitions_.emplace(key_of(found.node()), found.node());
    }
  }

  /// A file, a clip or a sequence is described once, and elsewhere only named by its id.
  [[nodiscard]] Node resolve(Node element) const {
    const auto definition = definitions_.find(key_of(element));
    return element.first_child() || definition == definitions_.end() ? element : definition->second;
  }

  /// What a sequence shows, or the clip that is an angle of a multiclip.
  const FlatTimeline& flatten(Node sequence, int depth = 0) {
    if (const auto known = flattened_.find(sequence); known != flattened_.end()) return known->second;
    check_nest_depth(depth);
    const bool is_angle = std::string_view(sequence.name()) == "clip";
    FlatTimeline flat;
    if (is_angle && sequence.child("file")) place_file(sequence, {{{}, kMaxTime}}, flat);
    for (const Node track : sequence.child("media").child("video").children("track")) {
      if (!is_enabled(track)) continue;
      for (const Node item : track.children("clipitem")) {
        if (!is_enabled(item)) continue;
        const double rate = rate_of(sequence);
        place(item, is_angle ? angle_playback_of(item, rate) : playback_of(item, rate), depth, flat);
      }
    }
    return flattened_[sequence] = std::move(flat);
  }

 private:
  static std::string key_of(Node element) {
    return fmt::format("{} {}", element.name(), element.attribute("id").value());
  }

  /// The clip of the angle that a multiclip shows; null for any other item.
  [[nodiscard]] Node active_angle_of(Node item) const {
    const Node multiclip = resolve(item.child("multiclip"));
    const Node angle = multiclip.find_child([](Node child) { return is(child, "activevideoangle", "true"); });
    if (multiclip && !angle.child("clip") && !item.child("file"))
      fail("the multiclip \"{:.80}\" has no active angle; collapse it, and export again", text(item, "name"));
    return resolve(angle.child("clip"));
  }

  void place(Node item, const Playback& playback, int depth, FlatTimeline& flat) {
    if (const Node nest = item.child("sequence") ? resolve(item.child("sequence")) : active_angle_of(item)) {
      flat.cover_with_all(budget_.play(flatten(nest, depth + 1), playback));
    } else {
      place_file(item, playback, flat);
    }
  }

  void place_file(Node item, const Playback& playback, FlatTimeline& flat) {
    const Node file = resolve(item.child("file"));
    const FileReference reference{text(file, "pathurl"), text(file.child("name") ? file : item, "name"),
                                  text(file.child("timecode").child("reel"), "name")};
    const std::optional<CameraFile> found = finder_.find(reference);
    const bool retimed = playback.speed == Playback::kUnknownSpeed;
    if (found || !reference.is_overlay())
      flat.cover({playback.record, retimed ? std::nullopt : found, playback.source});
  }

  FileFinder& finder_;
  std::map<std::string, Node> definitions_;
  std::map<Node, FlatTimeline> flattened_;
  NestBudget budget_;
};

}  // namespace

FlatTimeline flatten_xmeml(const pugi::xml_node& root, FileFinder& finder) {
  // An exported project lists its nested sequences beside the finished one.
  XmemlReader reader(root, finder);
  std::set<Node> passed;
  for (const pugi::xpath_node& found : root.select_nodes("//clipitem/sequence"))
    passed.insert(reader.resolve(found.node()));
  std::vector<NamedTimeline> candidates;
  for (const pugi::xpath_node& found : root.select_nodes("//sequence")) {
    const Node sequence = reader.resolve(found.node());
    if (passed.insert(sequence).second) candidates.push_back({text(sequence, "name"), &reader.flatten(sequence)});
  }
  return finished_timeline(candidates, "sequences");
}

}  // namespace sav
