#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <string>

#include <nlohmann/json.hpp>
#include <nlohmann/json_fwd.hpp>
#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/json_file.h"
#include "core/text.h"
#include "datasets/json_members.h"
#include "datasets/readers.h"
#include "narration/cleanup.h"
#include "narration/formats.h"
#include "narration/narration.h"

namespace sav {
namespace {

using nlohmann::json;

/// The atomic descriptions of a download, by the takes' uids. A take's are read when they are asked for.
class AtomicDescriptions {
 public:
  explicit AtomicDescriptions(const std::filesystem::path& root);

  /// Empty if the take has none.
  [[nodiscard]] std::string file_of(const std::string& uid) const;
  /// The descriptions by the annotator who wrote most, without rejected work and those marked unsure. Each lasts until
  /// the next, or 2 s.
  [[nodiscard]] Narration read(const std::string& uid) const;
  /// For each camera, how many descriptions name it as the best wide one.
  [[nodiscard]] std::map<std::string, int> votes_for_cameras(const std::string& uid) const;

 private:
  struct Place {
    std::string file;
    ByteSpan bytes;
  };

  /// A list of descriptions for each annotator.
  [[nodiscard]] nlohmann::json accepted(const std::string& uid) const;

  std::map<std::string, Place> places_;
};

/// Ego-Exo4D writes its flags as booleans, or as "0" and "1".
bool is_set(const json& object, const std::string& flag) {
  const json& value = member_of(object, flag);
  return value == json(true) || value == json("1") || value == json(1);
}

AtomicDescriptions::AtomicDescriptions(const fs::path& root) {
  for (const char* split : {"train", "val", "test"}) {
    const std::string file = root / "annotations" / (std::string("atomic_descriptions_") + split + ".json");
    if (!fs::exists(file)) continue;
    scan_json_members(file, "annotations",
                      [&](const std::string& uid, ByteSpan bytes) { places_[uid] = {file, bytes}; });
  }
}

std::string AtomicDescriptions::file_of(const std::string& uid) const {
  return places_.contains(uid) ? places_.at(uid).file : "";
}

json AtomicDescriptions::accepted(const std::string& uid) const {
  json lists = json::array();
  if (!places_.contains(uid)) return lists;
  for (const json& work : read_json_member(places_.at(uid).file, places_.at(uid).bytes)) {
    if (!is_set(work, "rejected")) lists.push_back(member_of(work, "descriptions"));
  }
  return lists;
}

Narration AtomicDescriptions::read(const std::string& uid) const {
  constexpr Time kLongest = std::chrono::seconds(2);
  const json lists = accepted(uid);
  if (lists.empty()) return {};
  std::map<Time, std::string> by_time;
  for (const json& description : *std::ranges::max_element(lists, {}, &json::size)) {
    const json& time = member_of(description, "timestamp");
    const std::string text(trim(text_of(description, "text")));
    if (is_set(description, "unsure") || text.empty() || !time.is_number()) continue;
    if (time >= 0 && time <= to_seconds(kMaxTime)) by_time.emplace(from_seconds(time), text);
  }
  Narration narration;
  for (const auto& [time, text] : by_time) {
    if (!narration.empty()) narration.back().span.end = std::min(narration.back().span.end, time);
    narration.push_back({{time, time + kLongest}, text});
  }
  return narration;
}

std::map<std::string, int> AtomicDescriptions::votes_for_cameras(const std::string& uid) const {
  std::map<std::string, int> votes;
  for (const json& list : accepted(uid)) {
    for (const json& description : list) ++votes[text_of(member_of(description, "best_exo"), "cam_id")];
  }
  return votes;
}

/// The downscaled copy if there is one, since the encoders see even less. Empty if neither is on disk.
std::string find_video(const fs::path& folder, const json& stream) {
  const fs::path full = folder / text_of(stream, "relative_path");
  for (const fs::path& path : {full.parent_path() / "downscaled/448" / full.filename(), full}) {
    std::error_code absent;
    if (fs::is_regular_file(path, absent) && !fs::is_empty(path, absent)) return path;
  }
  return "";
}

/// The take's cameras that are on disk, with the Aria glasses before any head-worn GoPro.
std::vector<DatasetVideo> find_cameras(const json& take, const fs::path& folder) {
  std::set<std::string> head_worn;
  for (const json& camera : member_of(member_of(take, "capture"), "cameras")) {
    if (is_set(camera, "is_ego")) head_worn.insert(text_of(camera, "cam_id"));
  }
  std::vector<DatasetVideo> videos;
  for (const auto& [name, streams] : member_of(take, "frame_aligned_videos").items()) {
    if (name == "collage" || name == "best_exo") continue;  // Composites.
    const bool is_aria = streams.contains("rgb");
    const std::string path = find_video(folder, member_of(streams, is_aria ? "rgb" : "0"));
    const View view = is_aria || head_worn.contains(name) ? View::kEgo : View::kExo;
    if (!path.empty()) videos.insert(is_aria ? videos.begin() : videos.end(), {path, view, name});
  }
  return videos;
}

/// Empty unless the head camera and the best wide one are on disk.
std::vector<DatasetVideo> in_order(std::vector<DatasetVideo> videos, const std::string& best_exo,
                                   std::map<std::string, int> votes) {
  const auto head = std::ranges::find(videos, View::kEgo, &DatasetVideo::view);
  if (head == videos.end()) return {};
  std::vector<DatasetVideo> ordered{*head};
  std::erase_if(videos, [](const DatasetVideo& video) { return video.view == View::kEgo; });
  std::ranges::stable_sort(videos, std::greater(), [&](const DatasetVideo& video) {
    return std::pair(video.camera == best_exo, votes[video.camera]);
  });
  if (videos.empty() || (!best_exo.empty() && videos.front().camera != best_exo)) return {};
  ordered.insert(ordered.end(), videos.begin(), videos.end());
  return ordered;
}

std::string find_transcript(const fs::path& folder, const std::string& head_camera) {
  const fs::path own = folder / "audio" / (head_camera + "_transcriptions.json");
  if (fs::exists(own)) return own;
  std::error_code absent;
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder / "audio", absent), {})) {
    if (file.string().ends_with("_transcriptions.json")) return file;
  }
  return "";
}

TimeSpan activity_of(const json& take) {
  const auto time = [&](const char* key, Time otherwise) {
    const json& value = member_of(take, key);
    return value.is_number() ? from_seconds(std::clamp(value.get<double>(), 0.0, to_seconds(kMaxTime))) : otherwise;
  };
  return {time("task_start_sec", {}), time("task_end_sec", kMaxTime)};
}

json read_splits(const fs::path& root) {
  const fs::path file = root / "annotations/splits.json";
  if (fs::exists(file)) return member_of(read_json(file), "take_uid_to_split");
  spdlog::warn("{} is missing, so no take is in any split; download the part 'annotations'", file.string());
  return {};
}

}  // namespace

Manifest read_egoexo4d(const fs::path& root, const ManifestOptions& options) {
  const fs::path index = root / "takes.json";
  if (!holds_egoexo4d(root)) fail_in(root, "holds no takes.json; download Ego-Exo4D's part 'metadata' there");
  const json splits = read_splits(root);
  const auto descriptions = std::make_shared<const AtomicDescriptions>(root);
  const auto uids = std::make_shared<std::map<std::string, std::string>>();
  Manifest manifest;
  int64_t without_best = 0;
  scan_json_members(index, "", [&](const std::string& /*key*/, ByteSpan place) {
    const json take = read_json_member(index, place);
    const std::string name = text_of(take, "take_name"), uid = text_of(take, "take_uid"),
                      best_exo = text_of(take, "best_exo");
    if (name.empty()) fail_in(index, "has an entry without a take_name; check that it is Ego-Exo4D's");
    if (options.narrated_only && !is_set(take, "is_narrated")) return;
    const fs::path folder = root / text_of(take, "root_dir");
    std::vector<DatasetVideo> videos = find_cameras(take, folder);
    const bool needs_votes = best_exo.empty() && !videos.empty();
    videos = in_order(std::move(videos), best_exo,
                      needs_votes ? descriptions->votes_for_cameras(uid) : std::map<std::string, int>());
    if (videos.empty()) {
      manifest.missing.push_back(name);
      return;
    }
    without_best += needs_votes ? 1 : 0;
    (*uids)[name] = uid;
    const std::string narration =
        options.narrate_by_descriptions ? descriptions->file_of(uid) : find_transcript(folder, videos.front().camera);
    manifest.entries.push_back({name, text_of(splits, uid), text_of(take, "parent_task_name"), std::move(videos),
                                narration, activity_of(take)});
  });
  manifest.found = std::ssize(manifest.entries);
  if (without_best > 0) {
    spdlog::info(
        "For {} without a best_exo, the wide camera is the one that the descriptions name most, or else the first",
        counted(without_best, "take"));
  }
  manifest.descriptions = [descriptions, uids](const DatasetEntry& entry) {
    return descriptions->read(uids->at(entry.id));
  };
  manifest.narration = [](const DatasetEntry& entry) {
    return entry.narration.empty() ? Narration() : clean_up(read_json_transcript(entry.narration)).narration;
  };
  if (options.narrate_by_descriptions) manifest.narration = manifest.descriptions;
  return manifest;
}

}  // namespace sav
