#include "ingest/loose_files.h"

#include <map>
#include <regex>
#include <tuple>

#include <fmt/format.h>

namespace sav {

std::vector<Device> with_numbered_files_joined(const std::vector<Device>& devices, std::vector<std::string>& notes) {
  static const std::regex counter("[0-9]{4,}");
  using Kind = std::tuple<std::filesystem::path, std::string, int, int, double>;
  std::map<Kind, std::vector<const Device*>> kinds;
  for (const Device& device : devices) {
    const DeviceRecording& recording = device.recordings.front();
    const MediaInfo& media = recording.first();
    if (!device.is_camera || device.view || device.is_soundtrack || device.source != media.path ||
        device.recordings.size() > 1)
      continue;
    if (recording.tracks.empty() || recording.tracks.front().is_steady()) continue;
    const std::string pattern = std::regex_replace(media.path.filename().string(), counter, "#");
    kinds[{media.path.parent_path(), pattern, media.video->width, media.video->height, media.video->rate.fps()}]
        .push_back(&device);
  }
  std::map<const Device*, const std::vector<const Device*>*> sets;
  for (auto& [kind, set] : kinds) {
    std::ranges::sort(set, {}, &Device::source);
    for (const Device* device : set) {
      if (set.size() > 1) sets[device] = &set;
    }
  }
  if (sets.empty()) return {};

  std::vector<Device> joined;
  for (const Device& device : devices) {
    const auto set = sets.find(&device);
    if (set != sets.end() && set->second->front() != &device) continue;
    Device& camera = joined.emplace_back(device);
    if (set == sets.end()) continue;
    camera.recordings.clear();
    for (const Device* file : *set->second) camera.recordings.push_back(file->recordings.front());
    notes.push_back(fmt::format("{} to {} were not made at the same time, so they are taken for one camera's files",
                                device.source.filename().string(), set->second->back()->source.filename().string()));
  }
  return joined;
}

}  // namespace sav
