#include "ingest/cards/card_files.h"

#include <cctype>
#include <set>

#include "core/fail.h"
#include "core/file_kinds.h"
#include "core/text.h"
#include "timeline/formats.h"

namespace sav {
namespace {

/// Besides those of narration and timelines: what cameras write with their footage, and the review page.
constexpr auto kSidecarExtensions =
    std::to_array<std::string_view>({".aae", ".arw", ".bim",  ".bin",  ".cpi", ".cr2",  ".cr3", ".dat", ".db",  ".dng",
                                     ".gpr", ".gpx", ".heic", ".html", ".ini", ".jpeg", ".jpg", ".lrf", ".lrv", ".moi",
                                     ".nef", ".png", ".raf",  ".rw2",  ".scr", ".thm",  ".xml", ".xmp", ".zdt"});

constexpr auto kFoldersWithoutFootage = std::to_array<std::string_view>(
    {"$recycle.bin", "@eadir", "__macosx", "lost+found", "lost.dir", "proxies", "proxy", "proxy media", "proxymedia",
     kProxyFolder, "system volume information", "thmbnl", "thumbnails", "transcoded media", "trash"});

bool holds_no_footage(const fs::path& folder) {
  const std::string name = to_lower(folder.filename().string());
  // Sony keeps proxies in M4ROOT/SUB and XDROOT/Sub.
  if (name == "sub") return to_lower(folder.parent_path().filename().string()).ends_with("root");
  return std::ranges::count(kFoldersWithoutFootage, name) > 0;
}

bool is_proxy(const fs::path& file) {
  const std::string stem = to_lower(file.stem().string());
  if (stem.starts_with("lrv_")) return true;
  const auto ends_with = [&](std::string_view end) { return stem.ends_with(end); };
  if (std::ranges::any_of(std::array{"_proxy", "-proxy", ".proxy", " proxy"}, ends_with)) return true;
  // Sony's C0001S03.MP4, when it was copied beside C0001.MP4.
  if (!ends_with("s03")) return false;
  const std::string original = file.stem().string().substr(0, stem.size() - 3) + file.extension().string();
  std::error_code absent;
  return fs::exists(file.parent_path() / original, absent);
}

/// Sorts take2 before take10.
std::string sort_key(const fs::path& name) {
  constexpr size_t kDigits = 20;
  std::string key, number;
  for (const char letter : to_lower(name.string()) + '\0') {
    if (std::isdigit(static_cast<unsigned char>(letter)) != 0) {
      number += letter;
      continue;
    }
    if (!number.empty()) key += std::string(kDigits - std::min(kDigits, number.size()), '0') + number;
    number.clear();
    key += letter;
  }
  return key + name.string();
}

void add_folder(const fs::path& folder, Card& card, std::set<fs::path>& seen) {
  std::error_code error;
  std::vector<fs::path> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) entries.push_back(entry.path());
  if (error) fail_in(folder, "cannot look into this folder ({}); check its permissions", error.message());
  std::ranges::sort(entries, {}, [](const fs::path& entry) { return sort_key(entry.filename()); });
  for (const fs::path& entry : entries) {
    // Links can lead in a circle, or to one file twice.
    const fs::path real = fs::canonical(entry, error);
    const auto is_new = [&] { return seen.insert(real.empty() ? entry : real).second; };
    if (is_hidden(entry)) continue;
    if (fs::is_directory(entry, error)) {
      if (!holds_no_footage(entry) && is_new()) add_folder(entry, card, seen);
    } else if (is_proxy(entry) || !(is_video_file(entry) || is_sound_file(entry))) {
      ++card.others;
    } else if (is_new()) {
      (is_video_file(entry) ? card.videos : card.sounds).push_back(entry);
    }
  }
}

}  // namespace

Card read_card(const fs::path& folder) {
  Card card;
  std::set<fs::path> seen{fs::canonical(folder)};
  add_folder(folder, card, seen);
  return card;
}

bool is_sidecar(const fs::path& file) {
  return file.filename().string().starts_with("._") || is_narration_file(file) ||
         find_timeline_format(file) != nullptr || std::ranges::count(kSidecarExtensions, extension_of(file)) > 0;
}

std::vector<fs::path> sound_sources(const Sources& sources) {
  std::vector<fs::path> paths = sources.more_audio;
  if (!sources.audio.empty()) paths.insert(paths.begin(), sources.audio);
  return paths;
}

std::vector<fs::path> footage_files(const Sources& sources) {
  std::vector<fs::path> files;
  const auto add = [&](const fs::path& source) {
    std::error_code absent;
    if (!fs::is_directory(source, absent)) {
      files.push_back(source);
      return;
    }
    const Card card = read_card(source);
    files.insert(files.end(), card.videos.begin(), card.videos.end());
    files.insert(files.end(), card.sounds.begin(), card.sounds.end());
  };
  for (const CameraSource& camera : sources.cameras) add(camera.path);
  for (const fs::path& source : sound_sources(sources)) add(source);
  return files;
}

}  // namespace sav
