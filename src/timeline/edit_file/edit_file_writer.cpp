#include <algorithm>
#include <vector>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "core/unicode.h"
#include "timeline/edit_file/edit_file.h"
#include "timeline/edit_file/edit_file_format.h"
#include "timeline/events.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

using Json = nlohmann::ordered_json;

std::string exact_rate(FrameRate rate) {
  return rate.den == 1 ? fmt::to_string(rate.num) : fmt::format("{}/{}", rate.num, rate.den);
}

Json to_json(const VideoInfo& video) {
  Json json = {{"width", video.width}, {"height", video.height}, {"rate", exact_rate(video.rate)}};
  if (video.variable_rate) json["variable_rate"] = true;
  if (video.hdr) json["hdr"] = true;
  if (video.rotation != 0) json["rotation"] = video.rotation;
  if (video.field_order != FieldOrder::kProgressive) {
    json["field_order"] = edit_file::kFieldOrders.at(static_cast<size_t>(video.field_order));
  }
  if (video.pixel_aspect != 1) json["pixel_aspect"] = video.pixel_aspect;
  if (video.timecode) {
    json["timecode"] = format_timecode(video.timecode->frame, video.rate, video.timecode->drop_frame);
    json["timecode_source"] = edit_file::kTimecodeSources.at(static_cast<size_t>(video.timecode->source));
  }
  return json;
}

Json to_json(const AudioInfo& audio) {
  Json json = {{"sample_rate", audio.sample_rate}, {"channels", audio.channels}};
  if (audio.start_sample) json["start_sample"] = *audio.start_sample;
  if (audio.stream_index) json["stream_index"] = *audio.stream_index;
  return json;
}

Json to_json(TimeSpan span) { return {{"begin_s", to_seconds(span.begin)}, {"end_s", to_seconds(span.end)}}; }

Json to_json(const std::vector<Clip>& clips) {
  Json list = Json::array();
  for (const Clip& clip : clips) {
    const MediaInfo& media = clip.media;
    Json json = {{"path", media.path.string()},
                 {"offset_s", to_seconds(clip.offset)},
                 {"clock_rate", clip.clock_rate},
                 {"duration_s", to_seconds(media.duration)}};
    if (clip.part) json["part"] = to_json(*clip.part);
    if (clip.track.stream != 0) json["stream"] = clip.track.stream + 1;
    if (clip.track.channel) json["channel"] = *clip.track.channel + 1;
    if (clip.gain_db != 0) json["gain_db"] = clip.gain_db;
    if (!media.fingerprint.empty()) json["fingerprint"] = media.fingerprint;
    if (!media.continued_in.empty()) json["continued_in"] = media.continued_in.string();
    if (media.video) json["video"] = to_json(*media.video);
    if (media.audio) json["audio"] = to_json(*media.audio);
    for (const AudioInfo& audio : media.more_audio) json["more_audio"].push_back(to_json(audio));
    if (media.sound_span) json["sound_span"] = to_json(*media.sound_span);
    list.push_back(std::move(json));
  }
  return list;
}

Json to_json(const Shot& shot, const Shoot& shoot) {
  Json json = {{"camera", shoot.cameras[shot.camera].name},
               {"begin", shot.shoot.begin},
               {"end", shot.shoot.end},
               {"confidence", shot.confidence},
               {"reason", shot.reason}};
  if (shot.crop)
    json["crop"] = {
        {"x", shot.crop->x}, {"y", shot.crop->y}, {"width", shot.crop->width}, {"height", shot.crop->height}};
  if (shot.speed != 1) json["speed"] = shot.speed;
  return json;
}

Json to_json(const NotedRange& range) {
  Json json = {{"begin", range.shoot.begin}, {"end", range.shoot.end}, {"reason", range.reason}};
  if (!range.text.empty()) json["text"] = range.text;
  return json;
}

Json to_json(const SpokenLine& line) {
  Json json = to_json(line.span);
  json["text"] = line.text;
  for (const TimeSpan word : line.word_times)
    json["word_times"].push_back({to_seconds(word.begin), to_seconds(word.end)});
  if (line.estimated && !line.word_times.empty()) json["estimated"] = true;
  return json;
}

/// Only what differs from the defaults. Null if nothing does.
Json to_json(const CutSettings& settings) {
  Json json;
  const Rules& rules = settings.rules;
  const auto add_length = [&](const char* key, std::optional<Time> length, std::optional<Time> usual = {}) {
    if (length && length != usual) json[key] = to_seconds(*length);
  };
  if (!settings.model.empty()) json["model"] = settings.model.string();
  if (!settings.highlight_model.empty()) json["highlight_model"] = settings.highlight_model.string();
  if (settings.pace != 1) json["pace"] = settings.pace;
  if (rules.close_up_bias != 0) json["close_up_bias"] = rules.close_up_bias;
  add_length("long_pause_s", settings.long_pause);
  add_length("length_s", settings.length);
  add_length("min_shot_s", rules.min_shot, Rules{}.min_shot);
  add_length("max_shot_s", rules.max_shot);
  add_length("wide_opening_s", rules.wide_opening, Time{});
  add_length("wide_ending_s", rules.wide_ending, Time{});
  if (settings.punch_in) json["punch_in"] = true;
  if (settings.fill_frame) json["fill_frame"] = true;
  for (const CameraRange& ban : rules.bans) {
    Json& entry = json["bans"].emplace_back(Json{{"camera", ban.camera}});
    if (ban.span.begin != Time{}) entry["begin_s"] = to_seconds(ban.span.begin);
    if (ban.span.end != kMaxTime) entry["end_s"] = to_seconds(ban.span.end);
  }
  return json;
}

Json to_json(const Edit& edit) {
  Json json = {{"format", edit_file::kFormat},
               {"version", edit_file::kVersion},
               {"title", edit.title},
               {"rate", exact_rate(edit.rate)},
               {"start_timecode", format_timecode(edit.start_frame, edit.rate, edit.drop_frame)},
               {"width", edit.width},
               {"height", edit.height},
               {"made_with", edit.made_with}};
  if (Json settings = to_json(edit.settings); !settings.is_null()) json["settings"] = std::move(settings);
  for (const Shot& shot : edit.shots) json["shots"].push_back(to_json(shot, edit.shoot));
  for (const NotedRange& range : edit.removed) json["removed"].push_back(to_json(range));
  for (const NotedRange& range : edit.doubts) json["doubts"].push_back(to_json(range));
  for (const FrameSpan span : edit.held) json["held"].push_back({{"begin", span.begin}, {"end", span.end}});
  for (const Chapter& chapter : edit.chapters)
    json["chapters"].push_back({{"begin", chapter.begin}, {"title", chapter.title}});
  for (const Camera& camera : edit.shoot.cameras) {
    Json& entry = json["cameras"].emplace_back(Json{{"name", camera.name}, {"view", to_string(camera.view)}});
    if (camera.rotation != 0) entry["rotation"] = camera.rotation;
    entry["clips"] = to_json(camera.clips);
  }
  for (const Recorder& recorder : edit.shoot.recorders) {
    json["recorders"].push_back({{"name", recorder.name}, {"clips", to_json(recorder.clips)}});
  }
  json["sound"] = to_json(edit.shoot.sound);
  if (edit.shoot.sound_channel) json["sound_channel"] = *edit.shoot.sound_channel + 1;
  for (const SpokenLine& line : edit.transcript) json["transcript"].push_back(to_json(line));
  return json;
}

std::string scalar(const Json& value) {
  // fmt gives the shortest text that reads back exactly.
  if (value.is_number_float()) return fmt::to_string(value.get<double>());
  if (const auto* text = value.get_ptr<const std::string*>(); text != nullptr && !is_utf8(*text)) {
    fail("{} is not UTF-8, so an edit file cannot hold it; rename it", Json(to_valid_utf8(*text)).dump());
  }
  return value.dump();
}

/// Like dump(2), but an object of plain values, a shot and a line of the transcript each take one line.
std::string layout(const Json& value, const std::string& indent, bool on_one_line = false) {
  if (value.is_primitive() || value.empty()) return scalar(value);
  on_one_line = on_one_line || value.contains("camera") || value.contains("word_times");
  const std::string inner = indent + "  ";
  std::vector<std::string> members;
  for (const auto& member : value.items()) {
    members.push_back((value.is_object() ? scalar(member.key()) + ": " : "") +
                      layout(member.value(), inner, on_one_line));
  }
  const std::string_view brackets = value.is_object() ? "{}" : "[]";
  if (on_one_line || std::ranges::all_of(value, &Json::is_primitive)) {
    return fmt::format("{}{}{}", brackets[0], fmt::join(members, ", "), brackets[1]);
  }
  return fmt::format("{}\n{}{}\n{}{}", brackets[0], inner, fmt::join(members, ",\n" + inner), indent, brackets[1]);
}

}  // namespace

std::string to_edit_json(const Edit& edit) {
  validate(edit);
  return layout(to_json(edit), "") + '\n';
}

std::string with_transcript_of(std::string_view earlier, std::string text) {
  // It is the last member, and no string holds a line end.
  const size_t begin = earlier.find(",\n  \"transcript\": [");
  if (begin != std::string_view::npos) text.replace(text.rfind("\n}"), std::string::npos, earlier.substr(begin));
  return text;
}

}  // namespace sav
