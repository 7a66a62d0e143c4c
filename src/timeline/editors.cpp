#include "timeline/editors.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "timeline/media_files.h"
#include "timeline/sound_lanes.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

/// In the order of Editor.
constexpr std::array<EditorInfo, 5> kEditors{{
    {"premiere", "Premiere", ".xml"},
    {"resolve", "Resolve", ".fcpxml"},
    {"finalcut", "Final Cut", ".fcpxml"},
    {"kdenlive", "Kdenlive", ".kdenlive"},
    {"shotcut", "Shotcut", ".mlt"},
}};

bool sees_timecode(Editor editor, const MediaInfo& media) {
  const TimecodeSource source = media.video->timecode->source;
  if (editor == Editor::kShotcut) return false;
  if (source == TimecodeSource::kTrack || extension_of(media.path) == ".mxf") return true;
  if (editor == Editor::kPremiere) return source == TimecodeSource::kSonyData;
  return editor != Editor::kFinalCut;
}

}  // namespace

Editor parse_editor(std::string_view name) {
  std::string letters = to_lower(name);
  std::erase_if(letters, [](char c) { return c == ' ' || c == '-' || c == '_'; });
  const auto* const program = std::ranges::find(kEditors, letters, &EditorInfo::option);
  if (program == kEditors.end()) {
    fail("--for {} names no editing program; use one of: {}", name,
         fmt::join(kEditors | std::views::transform(&EditorInfo::option), ", "));
  }
  return static_cast<Editor>(program - kEditors.begin());
}

const EditorInfo& editor_info(Editor editor) { return kEditors.at(static_cast<size_t>(editor)); }

std::optional<StartTimecode> MediaStart::timecode_at(FrameRate other) const {
  if (timecode) return relabel(*timecode, rate, other);
  if (count == 0) return std::nullopt;
  return StartTimecode{other.nearest_frame(rate.time_of(count))};
}

MediaStart media_start(const MediaInfo& media, Editor editor) {
  if (media.video) {
    if (!media.video->timecode || !sees_timecode(editor, media)) return {};
    return {media.video->timecode->frame, media.video->rate, media.video->timecode};
  }
  if (!media.audio || editor == Editor::kKdenlive || editor == Editor::kShotcut) return {};
  return {media.audio->start_sample.value_or(0), {media.audio->sample_rate, 1}};
}

void warn_of_lost_mix(const Shoot& shoot, std::string_view format) {
  const auto clip = std::ranges::find_if(shoot.sound, [&](const Clip& heard) {
    const SoundTrack track = shoot.heard_of(heard);
    return heard.media.sound_streams() > 1 || (track.channel && heard.media.audio->channels > 1);
  });
  if (clip != shoot.sound.end()) {
    const SoundTrack track = shoot.heard_of(*clip);
    spdlog::warn("{}: {} cannot say that only {} is heard; choose it after import", clip->media.path.string(), format,
                 describe_track(clip->media, track));
  }
  const auto loudest = std::ranges::max_element(shoot.sound, {}, [](const Clip& c) { return std::abs(c.gain_db); });
  if (loudest != shoot.sound.end() && std::abs(loudest->gain_db) >= 3) {
    spdlog::warn("{}: {} cannot say that it is played at {:+.0f} dB; set its level after import",
                 loudest->media.path.string(), format, loudest->gain_db);
  }
}

void warn_of_unopened_media(const Shoot& shoot, Editor editor) {
  static constexpr std::array<std::string_view, 9> kNotInFinalCut{".mkv", ".webm", ".flv", ".ogv", ".wmv",
                                                                  ".ts",  ".flac", ".ogg", ".opus"};
  if (editor != Editor::kFinalCut) return;
  std::vector<const MediaInfo*> files = files_of(shoot);
  std::erase_if(
      files, [](const MediaInfo* media) { return std::ranges::count(kNotInFinalCut, extension_of(media->path)) == 0; });
  if (files.empty()) return;
  const MediaInfo& first = *files.front();
  const std::string extension = extension_of(first.path);
  const bool remuxes = extension == ".mkv" || extension == ".flv" || extension == ".ts";
  spdlog::warn("Final Cut cannot open {}{}. {} with `ffmpeg -i FILE{} {}`, and edit the result", first.path.string(),
               files.size() > 1 ? " and " + counted(std::ssize(files) - 1, "other file") : "",
               remuxes ? "Remux it" : "Convert it", extension,
               remuxes       ? "-map 0:v -map 0:a? -c copy FILE.mp4"
               : first.video ? "FILE.mp4"
                             : "FILE.wav");
}

}  // namespace sav
