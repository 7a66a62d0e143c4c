#include <algorithm>
#include <memory>
#include <ranges>
#include <unordered_set>

#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/stable_id.h"
#include "core/table.h"
#include "core/text.h"
#include "datasets/file_tree.h"
#include "datasets/howto100m_captions.h"
#include "datasets/json_members.h"
#include "datasets/readers.h"

namespace sav {
namespace {

using CaptionSpans = std::unordered_map<std::string, ByteSpan>;

fs::path find_index(const FileTree& tree, const fs::path& root) {
  if (std::string published = tree.table("HowTo100M_v1.csv"); !published.empty()) return published;
  std::vector<std::string> others;
  for (const auto& [name, path] : tree.tables()) {
    if (to_lower(name).starts_with("howto100m") && extension_of(name) == ".csv") others.push_back(path);
  }
  if (others.size() != 1) fail_in(root, "holds no HowTo100M_v1.csv; unpack HowTo100M.zip there");
  return others.front();
}

void list_videos(const fs::path& index, const FileTree& tree, const ManifestOptions& options, Manifest& manifest) {
  const Table table(index, {{{"video_id"}}, {{"category_1"}}, {{"category_2"}}});
  std::unordered_set<std::string_view> seen;  // A video is listed for each of its tasks.
  std::map<std::string, std::multimap<double, DatasetEntry>> by_category;
  for (size_t row = 0; row < table.size(); ++row) {
    const std::string id(table.text(row, "video_id"));
    if (id.empty() || !seen.insert(table.text(row, "video_id")).second) continue;
    const std::string path = tree.video(id);
    if (path.empty()) {
      manifest.missing.push_back(id);
      continue;
    }
    ++manifest.found;
    const std::string category =
        to_lower(fmt::format("{} / {}", table.text(row, "category_1"), table.text(row, "category_2")));
    std::multimap<double, DatasetEntry>& kept = by_category[category];
    kept.emplace(
        stable_random("selection", id),
        DatasetEntry{id, stable_random("split", id) < options.test_share ? "test" : "train", category, {{path}}});
    if (std::ssize(kept) > options.per_category) kept.erase(std::prev(kept.end()));
  }
  for (auto& kept : by_category | std::views::values) {
    std::ranges::move(kept | std::views::values, std::back_inserter(manifest.entries));
  }
}

/// Gives each entry that has none the captions that `file` holds for it.
void add_caption_file(const std::string& file, Manifest& manifest, CaptionSpans& places) {
  std::unordered_map<std::string, DatasetEntry*> wanted;
  for (DatasetEntry& entry : manifest.entries) {
    if (entry.narration.empty()) wanted[entry.id] = &entry;
  }
  if (file.empty() || wanted.empty()) return;
  scan_json_members(file, "", [&](const std::string& id, ByteSpan place) {
    const auto entry = wanted.find(id);
    if (entry == wanted.end()) return;
    entry->second->narration = file;
    places[id] = place;
  });
}

/// The file may have been renamed, so its words are looked at too.
void warn_of_lost_stop_words(const Manifest& manifest) {
  constexpr int kSampledVideos = 20;
  const auto is_narrated = [](const DatasetEntry& entry) { return !entry.narration.empty(); };
  Narration sample;
  std::string file;
  for (const DatasetEntry& entry :
       manifest.entries | std::views::filter(is_narrated) | std::views::take(kSampledVideos)) {
    file = entry.narration;
    try {
      std::ranges::move(manifest.narration(entry), std::back_inserter(sample));
    } catch (const Error& error) {
      spdlog::debug(error.what());  // The error is reported when the captions are read for use.
    }
  }
  if (to_lower(fs::path(file).filename().string()) != "caption.json" && !lacks_stop_words(sample)) return;
  spdlog::warn(
      "{}: these captions have lost their stop words, which a language model needs; add raw_caption.json, "
      "from raw_caption.zip",
      file);
}

}  // namespace

Manifest read_howto100m(const fs::path& root, const ManifestOptions& options) {
  const FileTree tree(root);
  Manifest manifest;
  list_videos(find_index(tree, root), tree, options, manifest);

  const auto places = std::make_shared<CaptionSpans>();
  const std::string raw = tree.table("raw_caption.json");
  add_caption_file(raw, manifest, *places);
  for (DatasetEntry& entry : manifest.entries) {
    const auto own = tree.tables().find(entry.id + ".csv");
    if (entry.narration.empty() && own != tree.tables().end()) entry.narration = own->second;
  }
  // caption.json lacks stop words, so it is used only when no video has other captions.
  if (std::ranges::all_of(manifest.entries, &std::string::empty, &DatasetEntry::narration)) {
    add_caption_file(tree.table("caption.json"), manifest, *places);
  }
  manifest.narration = [places](const DatasetEntry& entry) {
    if (entry.narration.empty()) return Narration();
    const auto place = places->find(entry.id);
    if (place == places->end()) return howto100m_captions(fs::path(entry.narration));
    return howto100m_captions(read_json_member(entry.narration, place->second));
  };
  warn_of_lost_stop_words(manifest);
  return manifest;
}

}  // namespace sav
