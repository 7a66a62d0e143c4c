#include "timeline/media_files.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <set>

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "core/wsl.h"

namespace sav {
namespace {

/// The rest of `file` after `folder`, from its slash on; nothing if it lies elsewhere.
std::optional<std::string> path_below(const fs::path& folder, const fs::path& file) {
  std::string head = plain_path(folder).string();
  while (head.ends_with('/')) head.pop_back();
  if (!(file.string() + '/').starts_with(head + '/')) return std::nullopt;
  return file.string().substr(head.size());
}

}  // namespace

std::vector<const MediaInfo*> files_of(const Shoot& shoot) {
  std::vector<const MediaInfo*> files;
  std::set<fs::path> seen;
  const auto add = [&](const std::vector<Clip>& clips) {
    for (const Clip& clip : clips) {
      if (seen.insert(clip.media.path).second) files.push_back(&clip.media);
    }
  };
  for (const Camera& camera : shoot.cameras) add(camera.clips);
  add(shoot.sound);
  for (const Recorder& recorder : shoot.recorders) add(recorder.clips);
  return files;
}

int stored_width(const VideoInfo& video) {
  if (video.rotation % 180 != 0 || video.pixel_aspect == 1) return video.width;
  return 2 * std::max(1, static_cast<int>(std::lround(video.width / video.pixel_aspect / 2)));
}

PathMap parse_path_map(std::string_view text) {
  // A folder's name may hold '=' too.
  for (size_t at = 0; (at = text.find('=', at + 1)) != std::string_view::npos;) {
    const std::string_view to = text.substr(at + 1);
    if (to.starts_with('/') || is_windows_path(to)) return {text.substr(0, at), std::string(to)};
  }
  fail(R"(`path_maps` {} is not FROM=TO with a full path as TO; write it in quotes, as in '/mnt/cards=D:\Shoot 1')",
       text);
}

std::vector<PathMap> with_windows_maps(const Shoot& shoot, std::vector<PathMap> maps) {
  const std::vector<PathMap> given = maps;
  std::set<fs::path> folders;
  for (const MediaInfo* media : files_of(shoot)) {
    const auto covers = [&](const PathMap& map) { return path_below(map.from, media->path).has_value(); };
    if (std::ranges::none_of(given, covers)) folders.insert(media->path.parent_path());
  }
  for (const fs::path& folder : folders) {
    if (std::optional<std::string> there = to_windows_path(folder)) maps.push_back({folder, std::move(*there)});
  }
  return maps;
}

std::string mapped_path(const fs::path& file, const std::vector<PathMap>& maps) {
  std::string folder, rest = file.string();
  bool is_mapped = false;
  for (const PathMap& map : maps) {
    const std::optional<std::string> below = path_below(map.from, file);
    if (!below || (is_mapped && below->size() > rest.size())) continue;
    folder = map.to;
    rest = *below;
    is_mapped = true;
  }
  if (is_windows_path(folder)) std::ranges::replace(folder, '\\', '/');
  while (folder.ends_with('/')) folder.pop_back();
  return folder + rest;
}

void warn_of_unused_maps(const Shoot& shoot, const std::vector<PathMap>& maps) {
  const std::vector<const MediaInfo*> files = files_of(shoot);
  for (const PathMap& map : maps) {
    const auto is_below = [&](const MediaInfo* media) { return path_below(map.from, media->path).has_value(); };
    if (files.empty() || std::ranges::any_of(files, is_below)) continue;
    spdlog::warn("`path_maps` changed nothing, since no media file is in {}; give a folder such as {}",
                 map.from.string(), files.front()->path.parent_path().string());
  }
}

std::string file_url(std::string_view path, UrlStyle style) {
  constexpr std::string_view kPlain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
  std::string url = "file:";
  if (!path.starts_with("//")) url += style == UrlStyle::kPremiere ? "//localhost" : "//";
  if (is_windows_path(path) && path[1] == ':') {
    url += fmt::format("/{}{}", path[0], style == UrlStyle::kPremiere ? "%3A" : ":");
    path.remove_prefix(2);
  }
  for (const char c : path) {
    url += kPlain.find(c) != std::string_view::npos ? std::string(1, c)
                                                    : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return url;
}

std::string path_of_url(std::string_view url) {
  if (to_lower(url.substr(0, 5)) != "file:") return std::string(url);
  url.remove_prefix(5);
  if (url.starts_with("//localhost/")) url.remove_prefix(11);
  if (url.starts_with("///")) url.remove_prefix(2);
  std::string path;
  for (size_t i = 0; i < url.size(); ++i) {
    auto byte = static_cast<unsigned char>(url[i]);
    if (unsigned char code = 0;
        byte == '%' && i + 2 < url.size() &&
        std::from_chars(url.data() + i + 1, url.data() + i + 3, code, 16).ptr == url.data() + i + 3) {
      byte = code;
      i += 2;
    }
    path += static_cast<char>(byte);
  }
  return path;
}

}  // namespace sav
