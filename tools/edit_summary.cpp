#include "edit_summary.h"

#include <algorithm>
#include <map>
#include <span>

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "command_line.h"
#include "core/file_kinds.h"
#include "core/text.h"
#include "flag_names.h"
#include "timeline/exporters/one_line.h"
#include "timeline/sound_lanes.h"

namespace sav {
namespace {

/// "sound from rec.wav (channel 2) and wide for 0:05.0".
std::string describe_sound(const Edit& edit) {
  constexpr size_t kMostNamed = 4;
  const Shoot& shoot = edit.shoot;
  std::map<std::filesystem::path, std::string> devices;  // By file.
  const auto name_files = [&](const auto& device) {
    for (const Clip& clip : device.clips) devices[clip.media.path] = device.clips.size() > 1 ? device.name : "";
  };
  std::ranges::for_each(shoot.cameras, name_files);
  std::ranges::for_each(shoot.recorders, name_files);
  std::map<std::string, Time> heard;
  const std::vector<Shot> runs = unbroken_runs(edit);
  for (const Clip& clip : shoot.sound) {
    const std::string &device = devices[clip.media.path], track = describe_track(clip.media, shoot.heard_of(clip));
    const std::string name =
        (device.empty() ? clip.media.path.filename().string() : device) + (track.empty() ? "" : " (" + track + ")");
    for (const Shot& run : runs) {
      if (const TimeSpan both = clip.span().overlap(edit.rate.times_of(run.shoot)); !both.empty())
        heard[name] += both.length();
    }
  }
  std::vector<std::pair<std::string, Time>> sources(heard.begin(), heard.end());
  std::ranges::stable_sort(sources, std::greater(), &std::pair<std::string, Time>::second);
  std::vector<std::string> phrases;
  for (const auto& [name, time] : std::span(sources).first(std::min(kMostNamed, sources.size()))) {
    phrases.push_back(10 * time > 9 * sources.front().second ? name
                                                             : fmt::format("{} for {}", name, format_time(time)));
  }
  if (sources.size() > kMostNamed) phrases.push_back(fmt::format("{} more", sources.size() - kMostNamed));
  return phrases.empty() ? "silent" : fmt::format("sound from {}", fmt::join(phrases, " and "));
}

/// The totals by reason, then each range that has words or is in doubt. The times can be typed into --hold and --drop.
std::string describe_removals(const Edit& edit) {
  constexpr size_t kMostListed = 40;
  std::map<std::string, int64_t> frames;
  std::vector<NotedRange> spoken;
  for (const NotedRange& range : edit.removed) {
    frames[range.reason] += range.shoot.length();
    if (!range.text.empty()) spoken.push_back(range);
  }
  const auto list = [&](std::span<const NotedRange> ranges) {
    std::string lines;
    for (const NotedRange& range : ranges.first(std::min(ranges.size(), kMostListed))) {
      // Rounded outwards, so that holding the range restores all of it.
      constexpr Time kTenth = std::chrono::milliseconds(100);
      const TimeSpan span = edit.rate.times_of(range.shoot);
      lines += fmt::format("  {}-{}  {}{}{:.70}\n", format_time(span.begin / kTenth * kTenth),
                           format_time((span.end + kTenth - Time(1)) / kTenth * kTenth), one_line(range.reason),
                           range.text.empty() ? "" : ": ", one_line(range.text));
    }
    return ranges.size() > kMostListed
               ? lines + fmt::format("  and {} more, which an edit file lists\n", ranges.size() - kMostListed)
               : lines;
  };
  std::vector<std::string> totals;
  totals.reserve(frames.size());
  for (const auto& [reason, count] : frames)
    totals.push_back(fmt::format("{} ({:.1f} s)", one_line(reason), to_seconds(edit.rate.time_of(count))));
  std::string text = totals.empty() ? "" : fmt::format("Left out: {}\n{}", fmt::join(totals, ", "), list(spoken));
  return edit.doubts.empty() ? text : text + "Kept, but worth a look:\n" + list(edit.doubts);
}

std::string summarize(const SelectResult& result) {
  const Edit& edit = result.edit;
  const std::vector<Camera>& cameras = edit.shoot.cameras;
  std::string text = fmt::format("{} in {} at {} fps{}, {}\n", counted(std::ssize(edit.shots), "shot"),
                                 format_time(edit.rate.time_of(edit.frame_count())), format_frame_rate(edit.rate),
                                 edit.drop_frame ? " drop-frame" : "", describe_sound(edit));

  size_t name_width = 0;
  for (const Camera& camera : cameras) name_width = std::max(name_width, camera.name.size());
  for (int index = 0; index < std::ssize(cameras); ++index) {
    int64_t frames = 0;
    for (const Shot& shot : edit.shots) frames += shot.camera == index ? shot.finished.length() : 0;
    text += fmt::format("  {:{}}  {:8}  {:3.0f}%  {}\n", cameras[index].name, name_width,
                        cameras[index].view == View::kEgo ? "close-up" : "wide", 100.0 * frames / edit.frame_count(),
                        counted(std::ranges::count(edit.shots, index, &Shot::camera), "shot"));
  }
  text += describe_removals(edit);
  for (const std::string& note : result.notes) text += with_flags(note) + ".\n";
  std::vector<std::string> files;
  for (const std::filesystem::path& file : result.files) {
    const bool is_proxy = file.parent_path().filename() == kProxyFolder;
    const std::string name = is_proxy ? file.parent_path() / "" : file;
    if (files.empty() || files.back() != name) files.push_back(name);
  }
  return files.empty() ? text : text + fmt::format("Wrote {}\n", fmt::join(files, ", "));
}

}  // namespace

void print_result(const SelectResult& result) {
  if (wants_summary()) {
    fmt::print("{}", summarize(result));
    return;
  }
  for (const std::string& note : result.notes) spdlog::warn("{}", note);
}

}  // namespace sav
