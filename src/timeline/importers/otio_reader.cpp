#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "core/json_file.h"
#include "timeline/importers/readers.h"

namespace sav {
namespace {

using Json = nlohmann::json;

/// "Clip" for "Clip.2".
std::string schema_of(const Json& object) {
  const std::string schema = text_of(object, "OTIO_SCHEMA");
  return schema.substr(0, schema.find('.'));
}

double seconds(const Json& range, std::string_view key) {
  const Json& value = member_of(member_of(range, key), "value");
  const Json& rate = member_of(member_of(range, key), "rate");
  if (!value.is_number() || !rate.is_number() || rate <= 0) {
    fail("has a range whose \"{}\" lacks a value or a rate above 0; export it again", key);
  }
  return value.get<double>() / rate.get<double>();
}

const Json& reference_of(const Json& clip) {
  if (!clip.contains("media_references")) return member_of(clip, "media_reference");
  const std::string key = text_of(clip, "active_media_reference_key");
  return member_of(member_of(clip, "media_references"), key.empty() ? "DEFAULT_MEDIA" : key);
}

bool is_enabled(const Json& item) { return member_of(item, "enabled") != false; }

bool is_retimed(const Json& item) {
  return std::ranges::any_of(member_of(item, "effects"), [](const Json& effect) {
    const std::string schema = schema_of(effect);
    const Json& speed = member_of(effect, "time_scalar");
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
  const auto origin =
      std::ranges::find_if(origins, [&](Time time) { return fits_in_file(clip, start - time, length); });
  return start - (origin == origins.end() ? origins.front() : *origin);
}

class OtioReader {
 public:
  explicit OtioReader(FileFinder& finder) : finder_(finder) {}

  /// Puts an item on `flat` at `position`, if it is `seen`, and returns its length. Both are in seconds.
  double place(const Json& item, double position, bool seen, FlatTimeline& flat) {
    const std::string schema = schema_of(item);
    if (schema == "Transition") return 0;  // It takes no time of its own, and the cut is where its neighbours meet.
    seen = seen && is_enabled(item);
    const bool is_nested = schema == "Stack" || schema == "Track" || schema == "Sequence";
    FlatTimeline nested;
    double start = 0, length = is_nested ? place_children(item, seen, nested) : 0;
    const Json& own_range = member_of(item, "source_range");
    const Json& range = own_range.is_null() ? member_of(reference_of(item), "available_range") : own_range;
    if (!is_nested || !range.is_null()) {
      start = seconds(range, "start_time");
      length = std::max(seconds(range, "duration"), 0.0);
    }
    const TimeSpan record{timeline_time(position), timeline_time(position + length)};
    if (seen && is_nested)
      flat.cover_with_all(
          nested.played({record, timeline_time(start), is_retimed(item) ? Playback::kUnknownSpeed : 1}));
    if (seen && schema == "Clip") place_clip(item, record, timeline_time(start), flat);
    return length;
  }

 private:
  double place_children(const Json& item, bool seen, FlatTimeline& flat) {
    const bool is_stack = schema_of(item) == "Stack";
    const std::string kind = text_of(item, "kind");
    double length = 0;
    for (const Json& child : member_of(item, "children")) {
      const double position = is_stack ? 0 : length;
      length = std::max(length, position + place(child, position, seen && (kind.empty() || kind == "Video"), flat));
    }
    return length;
  }

  void place_clip(const Json& clip, TimeSpan record, Time start, FlatTimeline& flat) {
    const Json& reference = reference_of(clip);
    if (schema_of(reference) == "GeneratorReference") return;
    const std::string name = text_of(reference, "name");
    const FileReference named{text_of(reference, "target_url"), name.empty() ? text_of(clip, "name") : name};
    const std::optional<CameraFile> file = finder_.find(named);
    if (file && !is_retimed(clip)) {
      flat.cover(
          {record, file, source_of(*file->clip, start, record.length(), member_of(reference, "available_range"))});
    } else if (file || !named.is_overlay()) {
      flat.cover({record});
    }
  }

  FileFinder& finder_;
};

}  // namespace

FlatTimeline flatten_otio(const Json& root, FileFinder& finder) {
  if (schema_of(root) == "SerializableCollection") {
    const Json& children = member_of(root, "children");
    if (children.size() != 1) fail("is a collection of {} things; export the finished timeline alone", children.size());
    return flatten_otio(children.front(), finder);
  }
  const Json& tracks = member_of(root, "tracks");
  if (schema_of(root) != "Timeline" || schema_of(tracks) != "Stack") {
    fail("is not an OpenTimelineIO timeline; export the timeline as .otio");
  }
  FlatTimeline flat;
  OtioReader(finder).place(tracks, 0, /*seen=*/true, flat);
  return flat;
}

}  // namespace sav
