#include "media/probe/card_proxy.h"

#include <cmath>
#include <string>
#include <vector>

#include <spdlog/spdlog.h>

#include "core/files.h"
#include "core/text.h"
#include "media/decode/key_frame_reader.h"
#include "media/decode/video_reader.h"
#include "media/probe/probe.h"
#include "sav/error.h"

namespace sav {
namespace {

std::vector<fs::path> proxy_names(const fs::path& recording) {
  const fs::path folder = recording.parent_path();
  const std::string stem = recording.stem().string(), start = to_lower(stem).substr(0, 2);
  std::vector<fs::path> names{folder / (stem + ".LRV"), folder / (stem + ".LRF")};
  if (start == "gh" || start == "gx") names.push_back(folder / ("GL" + stem.substr(2) + ".LRV"));
  for (const fs::path& place : {folder, folder.parent_path() / "SUB", folder.parent_path() / "Sub"})
    names.push_back(place / (stem + "S03.MP4"));
  return names;
}

bool begin_alike(const MediaInfo& a, const MediaInfo& b) {
  constexpr double kMostDifference = 8;  // Of 255. Compression stays well under this.
  const auto first_picture = [](const MediaInfo& media) {
    return VideoReader(media, {.threads = 1}).image_at({}, {32, 18});
  };
  return mean_absolute_difference(first_picture(a), first_picture(b)) <= kMostDifference;
}

bool can_stand_in(const MediaInfo& proxy, const MediaInfo& recording) {
  if (!proxy.video || !recording.video || proxy.video->width >= recording.video->width) return false;
  const auto shape = [](const VideoInfo& video) { return 1.0 * video.width / video.height; };
  return std::abs(shape(*proxy.video) / shape(*recording.video) - 1) < 0.02 &&
         abs(proxy.duration - recording.duration) < std::chrono::milliseconds(250) && !has_damaged_packets(proxy) &&
         begin_alike(proxy, recording);
}

}  // namespace

fs::path card_proxy_path(const fs::path& recording) {
  for (const fs::path& name : proxy_names(recording)) {
    // A copy may have lost the capitals.
    const fs::path lower_extension = fs::path(name).replace_extension(to_lower(name.extension().string()));
    for (const fs::path& path : {name, lower_extension, name.parent_path() / to_lower(name.filename().string())}) {
      std::error_code absent;
      if (path != recording && fs::is_regular_file(path, absent)) return path;
    }
  }
  return {};
}

std::optional<MediaInfo> find_card_proxy(const MediaInfo& recording) {
  const fs::path path = card_proxy_path(recording.path);
  if (path.empty()) return std::nullopt;
  try {
    MediaInfo proxy = probe(path);
    if (can_stand_in(proxy, recording)) return proxy;
    spdlog::debug("{} is no proxy of {}", path.string(), recording.path.string());
  } catch (const Error& error) {
    spdlog::debug("A proxy is passed over: {}", error.what());
  }
  return std::nullopt;
}

}  // namespace sav
