#include "datasets/file_tree.h"

#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include <spdlog/spdlog.h>

#include "core/file_kinds.h"
#include "core/interrupt.h"
#include "core/unicode.h"

namespace sav {
namespace {

constexpr std::array kTableExtensions{".csv", ".json", ".mat", ".tsv"};

}  // namespace

FileTree::FileTree(const fs::path& root) {
  const auto keep = [](std::string& known, const fs::path& file) {
    if (known.empty() || file.string() < known) known = file;
  };
  std::set<fs::path> seen;  // Links can lead in a circle.
  for (std::vector<fs::path> folders{root}; !folders.empty();) {
    throw_if_interrupted();
    const fs::path folder = std::move(folders.back());
    folders.pop_back();
    if (!seen.insert(fs::canonical(folder)).second) continue;
    std::error_code unreadable, absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
      const fs::path& path = entry.path();
      if (is_hidden(path)) continue;
      if (entry.is_directory(absent)) folders.push_back(path);
      if (!entry.is_regular_file(absent) || entry.file_size(absent) == 0) continue;
      if (is_video_file(path)) keep(videos_[path.stem()], path);
      if (std::ranges::count(kTableExtensions, extension_of(path)) > 0) keep(tables_[path.filename()], path);
    }
    if (unreadable) spdlog::warn("{}: cannot look into this folder; check its permissions", folder.string());
  }
}

std::string FileTree::video(const std::string& id) const {
  const auto found = videos_.find(id);
  return found == videos_.end() ? "" : found->second;
}

std::string FileTree::table(const std::string& name) const {
  auto found = tables_.find(name);
  if (found == tables_.end()) {
    found = std::ranges::find(tables_, fold_case(name), [](const auto& entry) { return fold_case(entry.first); });
  }
  return found == tables_.end() ? "" : found->second;
}

}  // namespace sav
