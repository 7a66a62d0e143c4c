#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "timeline/import/readers.h"

namespace sav {
namespace {

using Json = nlohmann::json;

/// Null if absent.
const Json& member(const Json& object, std::string_view key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

std::string text(const Json& object, std::string_view key) {
  const Json& value = member(object, key);
  return value.is_string() ? value.get<std::string>() : "";
}

/// "Clip" for "Clip.2".
std::string schema_of(const Json& object) {
  const std::string schema = text(object, "OTIO_SCHEMA");
  return schema.substr(0, schema.find('.'));
}

double seconds(const Json& range, std::string_view key) {
  const Json& value = member(member(range, key), "value");
  const Json& rate = member(member(range, key), "rate");
  if (!value.is_number() || !rate.is_number() || rate <= 0) {
    fail("has a range whose \"{}\" lacks a value or a rate above 0; export it again", key);
  }
  return value.get<double>() / rate.get<double>();
}

const Json& reference_of(const Json& clip) {
  if (!clip.contains("media_references")) return member(clip, "media_reference");
  const std::string key = text(clip, "active_media_reference_key");
  return member(member(clip, "media_references"), key.empty() ? "DEFAULT_MEDIA" : key);
}

bool is_enabled(const Json& item) { return member(item, "enabled") != false; }

bool is_retimed(const Json& item) {
  return std::ranges::any_of(member(item, "effects"), [](const Json& effect) {
    const std::string schema = schema_of(effect);
    const Json& speed = member(effect, "time_scalar");
    if (!is_enabled(effect)) return false;
    return schema == "FreezeFrame" || schema == "TimeEffect" ||
           (speed.is_number() && std::abs(speed.get<double>() - 1) > 1e-6);
  });
}

/// Some programs count a range from the media's stated start, some from the file's timecode, some from its head.
Time source_of(const Clip& clip, Time start, Time length, const Json& available) {
  std::vector<Time> origins;
  if (!available.is_null()) origins.push_back(timeline_time(seconds(available, "start_time")));
  if (const VideoInfo& video = *clip.media.video; video.timecode)
    origins.push_back(video.rate.time_of(video.timecode->frame));
  origins.emplace_back(0);
  const auto origin = std::ranges::find_if(origins, [&](Time time) { return holds(clip, start - time, length); });
  return start - (origin == origins.end() ? origins.front() : *origin);
}

class Reader {
 public:
  explicit Reader(FileFinder& finder) : finder_(finder) {}

  /// Puts an item on `picture` at `position`, if it is `seen`, and returns its length. Both are in seconds.
  double place(const Json& item, double position, bool seen, Picture& picture) {
    const std::string schema = schema_of(item);
    if (schema == "Transition") return 0;  // It borrows from its neighbours, and their boundary is the cut.
    seen = seen && is_enabled(item);
    const bool is_nest = schema == "Stack" || schema == "Track" || schema == "Sequence";
    Picture nested;
    double start = 0, length = is_nest ? place_children(item, seen, nested) : 0;
    const Json& own_range = member(item, "source_range");
    const Json& range = own_range.is_null() ? member(reference_of(item), "available_range") : own_range;
    if (!is_nest || !range.is_null()) {
      start = seconds(range, "start_time");
      length = std::max(seconds(range, "duration"), 0.0);
    }
    const TimeSpan record{timeline_time(position), timeline_time(position + length)};
    if (seen && is_nest) picture.cover(record, nested, timeline_time(start), is_retimed(item));
    if (seen && schema == "Clip") place_clip(item, record, timeline_time(start), picture);
    return length;
  }

 private:
  double place_children(const Json& item, bool seen, Picture& picture) {
    const bool is_stack = schema_of(item) == "Stack";
    const std::string kind = text(item, "kind");
    double length = 0;
    for (const Json& child : member(item, "children")) {
      const double position = is_stack ? 0 : length;
      length = std::max(length, position + place(child, position, seen && (kind.empty() || kind == "Video"), picture));
    }
    return length;
  }

  void place_clip(const Json& clip, TimeSpan record, Time start, Picture& picture) {
    const Json& reference = reference_of(clip);
    if (schema_of(reference) == "GeneratorReference") return;
    const std::string name = text(reference, "name");
    const FileReference named{text(reference, "target_url"), name.empty() ? text(clip, "name") : name};
    const std::optional<CameraFile> file = finder_.find(named);
    if (file && !is_retimed(clip)) {
      picture.cover(
          {record, file, source_of(*file->clip, start, record.length(), member(reference, "available_range"))});
    } else if (file || !named.is_overlay()) {
      picture.cover({record});
    }
  }

  FileFinder& finder_;
};

}  // namespace

Picture otio_picture(const Json& root, FileFinder& finder) {
  if (schema_of(root) == "SerializableCollection") {
    const Json& children = member(root, "children");
    if (children.size() != 1) fail("is a collection of {} things; export the finished timeline alone", children.size());
    return otio_picture(children.front(), finder);
  }
  const Json& tracks = member(root, "tracks");
  if (schema_of(root) != "Timeline" || schema_of(tracks) != "Stack") {
    fail("is not an OpenTimelineIO timeline; export the timeline as .otio");
  }
  Picture picture;
  Reader(finder).place(tracks, 0, /*seen=*/true, picture);
  return picture;
}

}  // namespace sav
