#include "ingest/cards/shoot_folder.h"

#include <algorithm>
#include <regex>
#include <set>
#include <vector>

#include "core/files.h"
#include "core/text.h"
#include "core/unicode.h"
#include "ingest/cards/card_files.h"
#include "ingest/cards/listings.h"
#include "media/probe/probe.h"
#include "sav/error.h"

namespace sav {
namespace {

/// A folder's files of footage, and its subfolders with some.
struct FolderEntries {
  std::vector<fs::path> cameras, recorders;
  std::vector<fs::path> renders;  ///< Ours. They say nothing of the folder, and find_devices() leaves them out.
};

bool is_render(const fs::path& file) {
  try {
    return file.extension() == ".mp4" && probe_file(file).is_own_render;
  } catch (const Error&) {
    return false;  // It is reported with its device.
  }
}

FolderEntries entries_of(const fs::path& folder) {
  const Card card = read_card(folder);
  FolderEntries entries;
  const auto entry_of = [&](const fs::path& file) { return folder / *file.lexically_relative(folder).begin(); };
  std::set<fs::path> seen;
  for (const fs::path& file : card.videos) {
    if (seen.contains(entry_of(file))) continue;
    if (is_render(file)) {
      entries.renders.push_back(file);
    } else {
      seen.insert(entries.cameras.emplace_back(entry_of(file)));
    }
  }
  for (const fs::path& file : card.sounds) {
    if (seen.insert(entry_of(file)).second) entries.recorders.push_back(entry_of(file));
  }
  return entries;
}

/// Whether these are the folders that one camera makes on its card, such as DCIM, or 100CANON and 101CANON.
bool are_one_card(const std::vector<fs::path>& entries) {
  static const std::regex names(
      "dcim|private|avchd|bdmv|stream|m4root|xdroot|bpav|clip|clpr|contents|mp_root|sd_video|"
      "[1-9][0-9]{2}([a-z_][a-z0-9_]{4})");
  std::set<std::string> makes;
  for (const fs::path& entry : entries) {
    const std::string name = to_lower(entry.filename().string());
    std::smatch match;
    if (!std::regex_match(name, match, names)) return false;
    if (match[1].matched) makes.insert(match[1]);
  }
  return makes.size() <= 1;
}

bool are_numbered_alike(const std::vector<fs::path>& entries) {
  return std::ranges::all_of(
      entries, [&](const fs::path& entry) { return without_counters(entry) == without_counters(entries[0]); });
}

/// All the cameras may lie further down, as in shoot/video/a and shoot/video/b beside shoot/audio.
FolderEntries devices_in(const fs::path& folder) {
  FolderEntries entries = entries_of(folder);
  if (entries.cameras.size() != 1 || !fs::is_directory(entries.cameras[0]) || are_one_card(entries.cameras))
    return entries;
  FolderEntries below = devices_in(entries.cameras[0]);
  if (are_one_card(below.cameras) || (below.cameras.size() < 2 && below.recorders.empty())) return entries;
  std::ranges::copy(entries.recorders, std::back_inserter(below.recorders));
  std::ranges::copy(entries.renders, std::back_inserter(below.renders));
  return below;
}

bool lies_in(const fs::path& path, const fs::path& folder) {
  const fs::path below = plain_path(path).lexically_relative(plain_path(folder));
  return *below.begin() != ".." && below != ".";
}

/// The device that `path` stands for, as a file inside it or as its name. Otherwise it stays as it is.
fs::path device_meant(const fs::path& path, const FolderEntries& devices) {
  std::error_code absent;
  const bool exists = fs::exists(path, absent);
  for (const std::vector<fs::path>* entries : {&devices.cameras, &devices.recorders}) {
    for (const fs::path& entry : *entries) {
      if (exists ? lies_in(path, entry) : names_file(path.string(), entry)) return entry;
    }
  }
  return path;
}

const CameraSource* folder_around_the_rest(const std::vector<CameraSource>& cameras) {
  std::error_code absent;
  for (const CameraSource& folder : cameras) {
    // What does not exist may be the name of a device in it.
    const auto is_inside = [&](const CameraSource& other) {
      return &other == &folder || !fs::exists(other.path, absent) || lies_in(other.path, folder.path);
    };
    if (!folder.view && fs::is_directory(folder.path, absent) && std::ranges::all_of(cameras, is_inside))
      return &folder;
  }
  return nullptr;
}

bool names_camera(const Sources& sources, const fs::path& folder) {
  const std::string own = fold_case((plain_path(folder) / "").parent_path().filename().string());
  const auto is_own = [&](const std::string& name) { return fold_case(name) == own; };
  return is_own(sources.presenter) || std::ranges::any_of(sources.speakers, is_own, &Speaker::camera) ||
         std::ranges::any_of(sources.offsets, is_own, &NamedTime::name) ||
         std::ranges::any_of(sources.nudges, is_own, &NamedTime::name);
}

}  // namespace

std::string without_counters(const fs::path& file) {
  static const std::regex counter("[0-9]{4,}");
  return std::regex_replace(file.filename().string(), counter, "#");
}

std::optional<ShootFolder> find_shoot_folder(const Sources& sources) {
  const CameraSource* const source = sources.find_devices ? folder_around_the_rest(sources.cameras) : nullptr;
  if (source == nullptr) return std::nullopt;
  const FolderEntries devices = devices_in(source->path);
  if (devices.cameras.size() + devices.recorders.size() < 2 || are_one_card(devices.cameras)) return std::nullopt;

  ShootFolder folder{source->path, sources, sources, are_numbered_alike(devices.cameras)};
  Sources& shoot = folder.as_shoot;
  shoot.cameras.erase(shoot.cameras.begin() + (source - sources.cameras.data()));
  for (CameraSource& camera : shoot.cameras) camera.path = device_meant(camera.path, devices);
  for (const std::vector<fs::path>* entries : {&devices.cameras, &devices.recorders, &devices.renders}) {
    for (const fs::path& entry : *entries) shoot.cameras.push_back({entry});
  }
  for (const fs::path& recorder : devices.recorders) folder.as_one_camera.cameras.push_back({recorder});
  for (Sources* reading : {&shoot, &folder.as_one_camera}) {
    const auto find_by_name = [&](fs::path& path) {
      if (std::error_code absent; !path.empty() && !fs::exists(path, absent)) path = device_meant(path, devices);
    };
    find_by_name(reading->audio);
    std::ranges::for_each(reading->more_audio, find_by_name);
  }

  const bool has_namesake = std::ranges::any_of(devices.cameras, [&](const fs::path& camera) {
    return camera.stem() == (plain_path(source->path) / "").parent_path().filename();
  });
  folder.may_be_shoot = has_namesake || !names_camera(sources, source->path);
  const bool names_its_cameras = sources.cameras.size() > 1 || !sources.presenter.empty() || !sources.speakers.empty();
  folder.may_be_one_camera = !folder.may_be_shoot || (!names_its_cameras && devices.cameras.size() > 1);
  return folder;
}

}  // namespace sav
