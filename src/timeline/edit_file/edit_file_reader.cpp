#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <span>
#include <vector>

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/json_file.h"
#include "core/text.h"
#include "timeline/camera_names.h"
#include "timeline/edit_file/edit_file.h"
#include "timeline/edit_file/edit_file_format.h"
#include "timeline/events.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

using Json = nlohmann::json;

constexpr int64_t kMaxPixels = 16384;
constexpr int64_t kMaxChannels = 1024;
constexpr int64_t kMaxFrame = 1'000'000'000;

/// A JSON object that knows its place in the file, and refuses keys that nobody will read.
class Object {
 public:
  /// `place` begins each message: "shot 3".
  Object(const Json& json, std::string place, std::initializer_list<std::string_view> keys)
      : json_(json), place_(std::move(place)) {
    if (!json.is_object()) fail("{} is not an object; write it as {{\"{}\": ...}}", place_, *keys.begin());
    for (const auto& member : json.items()) {
      if (std::ranges::find(keys, member.key()) != keys.end()) continue;
      fail("{} has the unknown key \"{:.40}\"; use one of: {}", place_, member.key(), fmt::join(keys, ", "));
    }
  }

  [[nodiscard]] const std::string& place() const { return place_; }
  [[nodiscard]] bool has(const char* key) const { return json_.contains(key) && !json_[key].is_null(); }

  [[nodiscard]] const Json& at(const char* key) const {
    if (!has(key)) fail("{} has no \"{}\"; add it", place_, key);
    return json_[key];
  }

  [[noreturn]] void refuse(const char* key, std::string_view wanted) const {
    fail("{}: \"{}\" is {:.60}; use {}", place_, key, at(key).dump(), wanted);
  }

  [[nodiscard]] std::string text(const char* key) const {
    if (!at(key).is_string()) refuse(key, "text in double quotes");
    return at(key).get<std::string>();
  }

  [[nodiscard]] bool flag(const char* key) const {
    if (has(key) && !at(key).is_boolean()) refuse(key, "true or false");
    return has(key) && at(key).get<bool>();
  }

  [[nodiscard]] double number(const char* key) const {
    if (!at(key).is_number()) refuse(key, "a number without quotes");
    return at(key).get<double>();
  }

  template <class Integer = int>
  [[nodiscard]] Integer whole(const char* key, int64_t least, int64_t most) const {
    const double value = number(key);
    if (value != std::floor(value)) refuse(key, "a whole number");
    if (value < least || value > most) refuse(key, fmt::format("{} to {}", least, most));
    return static_cast<Integer>(value);
  }

  [[nodiscard]] Time seconds(const char* key) const {
    if (std::abs(number(key)) > to_seconds(kMaxTime))
      refuse(key, fmt::format("at most {} seconds", to_seconds(kMaxTime)));
    return from_seconds(number(key));
  }

  [[nodiscard]] FrameRate rate(const char* key) const {
    const std::optional<FrameRate> value = parse_frame_rate(at(key).is_string() ? text(key) : at(key).dump());
    if (!value) refuse(key, R"(a frame rate such as "25" or "30000/1001")");
    return *value;
  }

  [[nodiscard]] StartTimecode timecode(const char* key, FrameRate rate) const {
    const std::optional<StartTimecode> value = parse_timecode(text(key), rate);
    if (!value)
      refuse(key, fmt::format("a timecode that exists at {} fps, such as \"01:00:00:00\"", format_frame_rate(rate)));
    return *value;
  }

  [[nodiscard]] TimeSpan span(const char* key) const {
    const Object object(at(key), fmt::format("the {} of {}", key, place_), {"begin_s", "end_s"});
    return {object.seconds("begin_s"), object.seconds("end_s")};
  }

  [[nodiscard]] int64_t frame(const char* key) const { return whole(key, -kMaxFrame, kMaxFrame); }

  /// Of "begin" and "end".
  [[nodiscard]] FrameSpan frames() const {
    if (frame("end") <= frame("begin")) refuse("end", R"(a frame after "begin")");
    return {frame("begin"), frame("end")};
  }

  /// An absolute path replaces `folder`.
  [[nodiscard]] fs::path path(const char* key, const fs::path& folder) const {
    const std::string name = text(key);
    if (name.empty() || name.find('\0') != std::string::npos) refuse(key, "a path");
    return plain_path(folder / name);
  }

  /// `names` are in the order of the enumeration.
  template <class Enum>
  [[nodiscard]] Enum one_of(const char* key, std::span<const std::string_view> names) const {
    const auto name = std::ranges::find(names, to_lower(trim(text(key))));
    if (name == names.end()) refuse(key, fmt::format("one of: {}", fmt::join(names, ", ")));
    return static_cast<Enum>(name - names.begin());
  }

  [[nodiscard]] const Json& list(const char* key) const {
    if (!at(key).is_array()) refuse(key, "a list in square brackets");
    return at(key);
  }

 private:
  const Json& json_;
  std::string place_;
};

VideoInfo read_video(const Object& clip) {
  const Object object(clip.at("video"), "the video of " + clip.place(),
                      {"width", "height", "rate", "variable_rate", "hdr", "rotation", "field_order", "pixel_aspect",
                       "timecode", "timecode_source"});
  VideoInfo video{object.whole("width", 1, kMaxPixels), object.whole("height", 1, kMaxPixels), object.rate("rate"),
                  object.flag("variable_rate"), object.flag("hdr")};
  if (object.has("rotation")) {
    if (std::fmod(object.number("rotation"), 90) != 0) object.refuse("rotation", "0, 90, 180 or 270");
    video.rotation = object.whole("rotation", 0, 270);
  }
  if (object.has("field_order")) video.field_order = object.one_of<FieldOrder>("field_order", edit_file::kFieldOrders);
  if (object.has("pixel_aspect")) {
    video.pixel_aspect = object.number("pixel_aspect");
    if (video.pixel_aspect * kMaxPixels < 1) object.refuse("pixel_aspect", "a number above 0");
  }
  if (!object.has("timecode")) return video;
  video.timecode = object.timecode("timecode", video.rate);
  if (object.has("timecode_source")) {
    video.timecode->source = object.one_of<TimecodeSource>("timecode_source", edit_file::kTimecodeSources);
  }
  return video;
}

AudioInfo read_audio(const Json& json, const Object& clip) {
  const Object object(json, "the audio of " + clip.place(),
                      {"sample_rate", "channels", "start_sample", "stream_index"});
  AudioInfo audio{object.whole("sample_rate", 1, 10'000'000), object.whole("channels", 1, kMaxChannels)};
  if (object.has("start_sample")) {
    audio.start_sample =
        object.whole<int64_t>("start_sample", 0, std::llround(to_seconds(kMaxTime)) * audio.sample_rate);
  }
  if (object.has("stream_index")) audio.stream_index = object.whole("stream_index", 0, kMaxChannels);
  return audio;
}

MediaInfo read_media(const Object& clip, const fs::path& folder) {
  MediaInfo media{clip.path("path", folder), clip.seconds("duration_s")};
  if (clip.has("video")) media.video = read_video(clip);
  if (clip.has("audio")) media.audio = read_audio(clip.at("audio"), clip);
  if (clip.has("more_audio")) {
    for (const Json& json : clip.list("more_audio")) media.more_audio.push_back(read_audio(json, clip));
  }
  if (clip.has("sound_span")) media.sound_span = clip.span("sound_span");
  if (clip.has("continued_in")) media.continued_in = clip.path("continued_in", folder);
  if (clip.has("fingerprint")) media.fingerprint = clip.text("fingerprint");
  return media;
}

std::vector<Clip> read_clips(const Json& list, std::string_view owner, const fs::path& folder) {
  std::vector<Clip> clips;
  for (const Json& json : list) {
    const Object object(json, fmt::format("clip {} of {}", clips.size() + 1, owner),
                        {"path", "offset_s", "clock_rate", "duration_s", "part", "stream", "channel", "gain_db",
                         "fingerprint", "continued_in", "video", "audio", "more_audio", "sound_span"});
    Clip clip{read_media(object, folder), object.seconds("offset_s")};
    if (object.has("clock_rate")) clip.clock_rate = object.number("clock_rate");
    if (object.has("part")) clip.part = object.span("part");
    if (object.has("stream")) clip.track.stream = object.whole("stream", 1, kMaxChannels) - 1;
    if (object.has("channel")) clip.track.channel = object.whole("channel", 1, kMaxChannels) - 1;
    if (object.has("gain_db")) clip.gain_db = object.number("gain_db");
    clips.push_back(std::move(clip));
  }
  return clips;
}

Shoot read_shoot(const Object& root, const fs::path& folder) {
  Shoot shoot;
  for (const Json& json : root.list("cameras")) {
    const Object object(json, fmt::format("camera {}", shoot.cameras.size() + 1),
                        {"name", "view", "rotation", "clips"});
    const std::string name = object.text("name");
    const std::optional<View> view = parse_view(object.text("view"));
    if (!view) object.refuse("view", R"("ego" or "exo")");
    shoot.cameras.push_back({name, *view, read_clips(object.list("clips"), "camera " + name, folder)});
    if (object.has("rotation")) shoot.cameras.back().rotation = object.whole("rotation", 0, 270);
  }
  if (root.has("recorders")) {
    for (const Json& json : root.list("recorders")) {
      const Object object(json, fmt::format("recorder {}", shoot.recorders.size() + 1), {"name", "clips"});
      shoot.recorders.push_back({object.text("name"), read_clips(object.list("clips"), object.place(), folder)});
    }
  }
  if (root.has("sound")) shoot.sound = read_clips(root.list("sound"), "the sound", folder);
  if (root.has("sound_channel")) shoot.sound_channel = root.whole("sound_channel", 1, kMaxChannels) - 1;
  return shoot;
}

std::vector<TimeSpan> read_word_times(const Object& line) {
  std::vector<TimeSpan> times;
  if (!line.has("word_times")) return times;
  const auto is_time = [](const Json& json) {
    return json.is_number() && std::abs(json.get<double>()) <= to_seconds(kMaxTime);
  };
  for (const Json& pair : line.list("word_times")) {
    if (!pair.is_array() || pair.size() != 2 || !std::ranges::all_of(pair, is_time) || pair[1] < pair[0]) {
      line.refuse("word_times", "a beginning and an end for each word, as in [[1.2, 1.5], [1.5, 2]]");
    }
    times.push_back({from_seconds(pair[0].get<double>()), from_seconds(pair[1].get<double>())});
  }
  return times;
}

std::vector<SpokenLine> read_transcript(const Json& list) {
  std::vector<SpokenLine> lines;
  lines.reserve(list.size());
  for (const Json& json : list) {
    const Object object(json, fmt::format("line {} of the transcript", lines.size() + 1),
                        {"begin_s", "end_s", "text", "word_times", "estimated"});
    const TimeSpan span{object.seconds("begin_s"), object.seconds("end_s")};
    if (span.end < span.begin) object.refuse("end_s", R"(a time from "begin_s" on)");
    lines.push_back({span, object.text("text"), read_word_times(object), object.flag("estimated")});
  }
  std::ranges::stable_sort(lines, {}, [](const SpokenLine& line) { return line.span.begin; });
  return lines;
}

void read_shots(const Object& root, Edit& edit) {
  for (const Json& json : root.list("shots")) {
    const Object object(json, fmt::format("shot {}", edit.shots.size() + 1),
                        {"camera", "begin", "end", "confidence", "reason", "crop", "speed"});
    Shot shot{.camera = find_camera(edit.shoot, object.text("camera"), object.place()),
              .shoot = {object.frame("begin"), object.frame("end")}};
    if (object.has("crop")) {
      const Object crop(object.at("crop"), "the crop of " + object.place(), {"x", "y", "width", "height"});
      shot.crop = {crop.number("x"), crop.number("y"), crop.number("width"), crop.number("height")};
    }
    if (object.has("speed")) shot.speed = object.number("speed");
    if (shot.speed < kLeastSpeed || shot.speed > kMostSpeed)
      object.refuse("speed", fmt::format("{} to {}", kLeastSpeed, kMostSpeed));
    if (object.has("confidence")) shot.confidence = object.number("confidence");
    if (object.has("reason")) shot.reason = object.text("reason");
    edit.shots.push_back(std::move(shot));
  }
  lay_out(edit.shots);
}

std::vector<NotedRange> read_ranges(const Object& root, const char* key) {
  std::vector<NotedRange> ranges;
  if (!root.has(key)) return ranges;
  for (const Json& json : root.list(key)) {
    const Object object(json, fmt::format("range {} of \"{}\"", ranges.size() + 1, key),
                        {"begin", "end", "reason", "text"});
    ranges.push_back({object.frames(), object.has("reason") ? object.text("reason") : "",
                      object.has("text") ? object.text("text") : ""});
  }
  std::ranges::stable_sort(ranges, {}, [](const NotedRange& range) { return range.shoot.begin; });
  return ranges;
}

/// A removal that a shot shows has been restored by hand, and is held from then on.
void read_story(const Object& root, Edit& edit) {
  const FrameSet shown = shown_frames(edit.shots);
  const std::vector<NotedRange> removed = read_ranges(root, "removed");
  edit.removed = ranges_outside(removed, shown);
  edit.doubts = read_ranges(root, "doubts");
  edit.held = union_of(frames_of(read_ranges(root, "held")), intersection_of(frames_of(removed), shown));
  if (!root.has("chapters")) return;
  for (const Json& json : root.list("chapters")) {
    const Object object(json, fmt::format("chapter {}", edit.chapters.size() + 1), {"begin", "title"});
    edit.chapters.push_back({object.frame("begin"), object.text("title")});
  }
  std::ranges::stable_sort(edit.chapters, {}, &Chapter::begin);
}

CutSettings read_settings(const Object& root, const fs::path& folder) {
  const Object object(root.at("settings"), "the settings",
                      {"model", "highlight_model", "pace", "close_up_bias", "long_pause_s", "length_s", "min_shot_s",
                       "max_shot_s", "wide_opening_s", "wide_ending_s", "punch_in", "fill_frame", "bans"});
  const auto read_time = [](const Object& from, const char* key, auto& time) {
    if (!from.has(key)) return;
    if (from.number(key) < 0) from.refuse(key, "0 or more");
    time = from.seconds(key);
  };
  CutSettings settings{.punch_in = object.flag("punch_in"), .fill_frame = object.flag("fill_frame")};
  Rules& rules = settings.rules;
  if (object.has("model")) settings.model = object.path("model", folder);
  if (object.has("highlight_model")) settings.highlight_model = object.path("highlight_model", folder);
  if (object.has("pace")) settings.pace = object.number("pace");
  if (settings.pace < 0.25 || settings.pace > 4) object.refuse("pace", "0.25 to 4");
  if (object.has("close_up_bias")) rules.close_up_bias = object.number("close_up_bias");
  read_time(object, "long_pause_s", settings.long_pause);
  if (settings.long_pause && object.number("long_pause_s") < 0.7) object.refuse("long_pause_s", "0.7 or more");
  read_time(object, "length_s", settings.length);
  read_time(object, "min_shot_s", rules.min_shot);
  read_time(object, "max_shot_s", rules.max_shot);
  read_time(object, "wide_opening_s", rules.wide_opening);
  read_time(object, "wide_ending_s", rules.wide_ending);
  if (!object.has("bans")) return settings;
  for (const Json& json : object.list("bans")) {
    const Object ban(json, fmt::format("ban {}", rules.bans.size() + 1), {"camera", "begin_s", "end_s"});
    TimeSpan& span = rules.bans.emplace_back(ban.text("camera")).span;
    read_time(ban, "begin_s", span.begin);
    read_time(ban, "end_s", span.end);
    if (span.empty()) ban.refuse("end_s", R"(a time after "begin_s")");
  }
  return settings;
}

/// This is checked before the other keys, which a newer version may have changed.
void require_known_format(const Json& json) {
  const auto member = [&](const char* key) { return json.contains(key) ? json[key] : Json(); };
  if (member("format") != std::string(edit_file::kFormat)) {
    fail("is not an edit file, since it lacks \"format\": \"{}\"; give a .json file that sav-select wrote",
         edit_file::kFormat);
  }
  const Json version = member("version");
  if (version.is_number() && version > edit_file::kVersion) {
    fail("is version {} of the edit format, and this release reads up to {}; upgrade Switch-a-View", version.dump(),
         edit_file::kVersion);
  }
  if (!version.is_number_integer() || version < 1)
    fail("has no known version; write \"version\": {}", edit_file::kVersion);
}

Edit read_edit(const Json& json, const fs::path& folder) {
  require_known_format(json);
  const Object root(
      json, "the edit",
      {"format", "version", "title", "rate", "start_timecode", "width", "height", "made_with", "settings", "shots",
       "removed", "doubts", "held", "chapters", "cameras", "recorders", "sound", "sound_channel", "transcript"});
  Edit edit{.rate = root.rate("rate"),
            .width = root.whole("width", 1, kMaxPixels),
            .height = root.whole("height", 1, kMaxPixels)};
  if (root.has("title")) edit.title = root.text("title");
  if (root.has("start_timecode")) {
    const StartTimecode start = root.timecode("start_timecode", edit.rate);
    edit.start_frame = start.frame;
    edit.drop_frame = start.drop_frame;
  }
  if (root.has("made_with")) {
    const Json& made_with = root.at("made_with");
    if (!made_with.is_object() || !std::ranges::all_of(made_with, &Json::is_string)) {
      root.refuse("made_with", "an object whose values are text");
    }
    made_with.get_to(edit.made_with);
  }
  if (root.has("settings")) edit.settings = read_settings(root, folder);
  edit.shoot = read_shoot(root, folder);
  read_shots(root, edit);
  read_story(root, edit);
  if (root.has("transcript")) edit.transcript = read_transcript(root.list("transcript"));
  validate(edit);
  return edit;
}

void warn_of_jumps(const Edit& edit, const fs::path& path) {
  std::vector<FrameSpan> footage;
  for (const Camera& camera : edit.shoot.cameras) {
    if (edit.made_with.contains("highlights")) break;  // Version 1 does not list what it leaves out.
    std::ranges::copy(rolling_frames(camera, edit.rate), std::back_inserter(footage));
  }
  footage = without(union_of(std::move(footage)), frames_of(edit.removed));
  std::vector<size_t> numbers;
  for (size_t i = 1; i < edit.shots.size(); ++i) {
    const FrameSpan between{edit.shots[i - 1].shoot.end, edit.shots[i].shoot.begin};
    const auto is_skipped = [&](FrameSpan span) { return !span.overlap(between).empty(); };
    if (between.length() < 0 || std::ranges::any_of(footage, is_skipped)) numbers.push_back(i + 1);
  }
  if (numbers.empty()) return;
  spdlog::warn(
      "{}: picture and sound jump at {}, first where shot {} does not begin at the end of shot {}; "
      "to move a cut, change both numbers",
      path.string(), counted(std::ssize(numbers), "cut"), numbers.front(), numbers.front() - 1);
}

}  // namespace

Edit read_edit_json(const fs::path& path) {
  Edit edit = parse_edit_json(read_text(path), path);
  warn_of_jumps(edit, path);
  return edit;
}

Edit parse_edit_json(std::string_view text, const fs::path& path) { return to_edit(parse_json(text, path), path); }

Edit to_edit(const Json& json, const fs::path& path) {
  try {
    return read_edit(json, fs::absolute(path).parent_path());
  } catch (const Error& error) {
    fail_in(path, "{}", error.what());
  }
}

}  // namespace sav
