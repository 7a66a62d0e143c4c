#include "ingest/cards/shoot_folder.h"

#include <algorithm>
#include <regex>
#include <set>
#include <vector>

#include "core/files.h"
#include "core/text.h"
#include "ingest/cards/card_files.h"

namespace sav {
namespace {

/// A file of footage in a folder, or a subfolder with some.
struct FolderEntry {
  fs::path path;
  bool is_folder = false, has_video = false;
};

std::vector<FolderEntry> entries_of(const fs::path& folder) {
  const Card card = read_card(folder);
  std::vector<FolderEntry> entries;
  for (const std::vector<fs::path>* files : {&card.videos, &card.sounds}) {
    for (const fs::path& file : *files) {
      const fs::path entry = folder / *file.lexically_relative(folder).begin();
      if (std::ranges::count(entries, entry, &FolderEntry::path) == 0)
        entries.push_back({entry, entry != file, files == &card.videos});
    }
  }
  return entries;
}

/// Cameras and recorders make folders of these names on their cards.
bool is_part_of_card(const FolderEntry& entry) {
  static const std::regex names(
      "dcim|private|avchd|bdmv|stream|m4root|xdroot|bpav|clip|clpr|contents|mp_root|sd_video|"
      "[1-9][0-9]{2}[a-z_][a-z0-9_]{4}|folder[0-9]{2}|zoom[0-9]{4}");
  return entry.is_folder && std::regex_match(to_lower(entry.path.filename().string()), names);
}

bool are_numbered_alike(const std::vector<FolderEntry>& entries) {
  static const std::regex counter("[0-9]{4,}");
  std::set<std::string> patterns;
  for (const FolderEntry& entry : entries)
    patterns.insert(std::regex_replace(entry.path.filename().string(), counter, "#"));
  return patterns.size() == 1;
}

/// Empty if the folder is one device's.
std::vector<FolderEntry> devices_in(const fs::path& folder) {
  std::vector<FolderEntry> entries = entries_of(folder);
  if (std::ranges::any_of(entries, is_part_of_card)) return {};
  // All the cameras may lie further down, as in shoot/video/a and shoot/video/b beside shoot/audio.
  if (std::ranges::count(entries, true, &FolderEntry::has_video) == 1 && entries.front().is_folder) {
    std::vector<FolderEntry> below = devices_in(entries.front().path);
    if (!below.empty() && (entries.size() == 1 || !are_numbered_alike(below))) {
      below.insert(below.end(), entries.begin() + 1, entries.end());
      return below;
    }
  }
  return entries.size() > 1 ? entries : std::vector<FolderEntry>();
}

bool lies_in(const fs::path& path, const fs::path& folder) {
  const fs::path below = plain_path(path).lexically_relative(plain_path(folder));
  return *below.begin() != ".." && below != ".";
}

}  // namespace

std::optional<ShootFolder> find_shoot_folder(const Sources& sources) {
  const auto holds_the_rest = [&](const CameraSource& source) {
    const auto is_inside = [&](const CameraSource& other) {
      return &other == &source || lies_in(other.path, source.path);
    };
    std::error_code absent;
    return !source.view && fs::is_directory(source.path, absent) && std::ranges::all_of(sources.cameras, is_inside);
  };
  if (!sources.find_devices) return std::nullopt;
  const auto source = std::ranges::find_if(sources.cameras, holds_the_rest);
  if (source == sources.cameras.end()) return std::nullopt;
  const std::vector<FolderEntry> devices = devices_in(source->path);
  if (devices.empty()) return std::nullopt;

  ShootFolder folder{source->path, sources, sources.cameras.size() == 1 && are_numbered_alike(devices)};
  std::vector<CameraSource>& cameras = folder.opened.cameras;
  cameras.erase(cameras.begin() + (source - sources.cameras.begin()));
  for (const FolderEntry& device : devices) cameras.push_back({device.path});
  return folder;
}

}  // namespace sav
