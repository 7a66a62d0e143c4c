#include "ingest/edited_videos.h"

#include <algorithm>
#include <map>
#include <optional>
#include <regex>
#include <set>

#include <spdlog/spdlog.h>

#include "core/file_kinds.h"
#include "core/files.h"
#include "core/text.h"
#include "narration/narration.h"

namespace sav {
namespace {

/// A folder's names, by their lower case.
using FolderNames = std::multimap<std::string, std::string>;

FolderNames list_folder(const fs::path& folder) {
  FolderNames names;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
    const std::string name = entry.path().filename();
    names.emplace(to_lower(name), name);
  }
  if (error == std::errc::permission_denied) {
    spdlog::warn("{}: cannot look into this folder; check its permissions", folder.string());
  }
  return names;
}

/// How well what stands between a video's stem and a narration's extension suits it; lower is better.
std::optional<int> rank_of_infix(const std::string& infix, const fs::path& video) {
  static const std::regex english(R"(\.eng?([-_]\w+)*)"), language(R"(\.[a-z]{2}([-_]\w+)*)");
  if (infix.empty()) return 0;
  if (infix == extension_of(video)) return 1;
  if (std::regex_match(infix, english)) return 2;
  if (std::regex_match(infix, language)) return 3;
  return std::nullopt;
}

std::string narration_of(const fs::path& video, const FolderNames& beside) {
  const std::string stem = video.stem(), prefix = to_lower(stem) + ".";
  std::set<std::tuple<bool, int, ptrdiff_t, std::string>> ranked;
  for (auto file = beside.lower_bound(prefix); file != beside.end() && file->first.starts_with(prefix); ++file) {
    const auto& [lowered, name] = *file;
    const size_t dot = lowered.rfind('.');
    const auto* const format = std::ranges::find(kNarrationExtensions, lowered.substr(dot));
    const std::optional<int> rank = rank_of_infix(lowered.substr(stem.size(), dot - stem.size()), video);
    if (format == kNarrationExtensions.end() || !rank) continue;
    ranked.emplace(!name.starts_with(stem), *rank, format - kNarrationExtensions.begin(), name);
  }
  for (const auto& candidate : ranked) {
    const fs::path file = video.parent_path() / std::get<std::string>(candidate);
    if (holds_narration(file)) return file;
  }
  return "";
}

class VideoFinder {
 public:
  void add(const fs::path& input) {
    std::error_code absent;
    if (fs::is_directory(input, absent)) {
      add_folder(input);
      return;
    }
    if (listed_folder_ != input.parent_path()) listing_ = list_folder(input.parent_path());
    listed_folder_ = input.parent_path();
    add_video(input, listing_);
  }

  std::vector<EditedVideo> release() && { return std::move(videos_); }

 private:
  void add_folder(const fs::path& folder) {
    if (!is_new(folder)) return;  // Links can lead in a circle.
    const FolderNames names = list_folder(folder);
    for (const auto& [lowered, name] : names) {
      if (is_hidden(name)) continue;
      std::error_code absent;
      if (fs::is_directory(folder / name, absent)) {
        add_folder(folder / name);
      } else if (is_video_file(name)) {
        add_video(folder / name, names);
      }
    }
  }

  void add_video(const fs::path& path, const FolderNames& beside) {
    if (is_new(path)) videos_.push_back({path, narration_of(path, beside)});
  }

  bool is_new(const fs::path& path) {
    std::error_code absent;
    const fs::path real = fs::canonical(path, absent);
    return seen_.insert(absent ? path : real).second;
  }

  std::vector<EditedVideo> videos_;
  std::set<std::string> seen_;
  std::optional<fs::path> listed_folder_;  ///< A shell's wildcard names thousands of files of one folder.
  FolderNames listing_;
};

}  // namespace

std::vector<EditedVideo> find_edited_videos(const std::vector<fs::path>& inputs) {
  VideoFinder finder;
  for (const fs::path& input : inputs) finder.add(input);
  return std::move(finder).release();
}

}  // namespace sav
