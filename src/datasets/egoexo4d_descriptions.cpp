#include "datasets/egoexo4d_descriptions.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "core/files.h"
#include "core/json_file.h"
#include "core/text.h"

namespace sav {

using nlohmann::json;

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

}  // namespace sav
