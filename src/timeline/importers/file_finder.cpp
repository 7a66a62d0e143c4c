#include "timeline/importers/file_finder.h"

#include <algorithm>
#include <array>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "core/unicode.h"
#include "timeline/media_files.h"
#include "timeline/reels.h"

namespace sav {
namespace {

/// In lower case, since Windows and macOS ignore case. Never empty.
std::vector<std::string> names_upward(std::string_view path) {
  std::string uniform = fold_case(path);
  std::ranges::replace(uniform, '\\', '/');
  const std::vector<std::string_view> names = split(uniform, '/');
  return {names.rbegin(), names.rend()};
}

std::string stem_of(const std::string& name) { return name.substr(0, name.rfind('.')); }

}  // namespace

bool FileReference::is_overlay() const {
  constexpr std::array<std::string_view, 10> kGraphics{"",       ".aegraphic", ".ai",  ".gif", ".kdenlivetitle",
                                                       ".mogrt", ".png",       ".psd", ".svg", ".tif"};
  return std::ranges::find(kGraphics, extension_of(path)) != kGraphics.end();
}

const Clip& CameraFile::part_at(const Shoot& shoot, TimeSpan source) const {
  const Clip* best = clip;
  for (const Clip& part : shoot.cameras[camera].clips) {
    if (part.media.path != clip->media.path) continue;
    if (part.used().overlap(source).length() > best->used().overlap(source).length()) best = &part;
  }
  return *best;
}

FileFinder::FileFinder(const Shoot& shoot) {
  const std::map<fs::path, std::string> reels = reels_of(shoot);
  for (int camera = 0; camera < std::ssize(shoot.cameras); ++camera) {
    std::set<fs::path> seen;  // A file may be placed in several parts.
    for (const Clip& clip : shoot.cameras[camera].clips) {
      if (!seen.insert(clip.media.path).second) continue;
      entries_.push_back(
          {{camera, &clip}, names_upward(clip.media.path.string()), fold_case(reels.at(clip.media.path))});
    }
  }
}

std::vector<CameraFile> FileFinder::best_matches(const FileReference& reference) const {
  const std::string path = path_of_url(reference.path);
  const std::vector<std::string> names = names_upward(path);
  const std::string name = fold_case(reference.name), reel = fold_case(reference.reel);
  const bool has_path = !path.empty();

  using Score = std::array<ptrdiff_t, 5>;  // The strongest evidence first.
  Score best{};
  std::vector<CameraFile> files;
  for (const Entry& entry : entries_) {
    const std::string& file_name = entry.names.front();
    const std::string stem = stem_of(file_name);
    // A copy in another format, or a name shown without its extension.
    const bool same_stem = has_path ? stem_of(names.front()) == stem && !reference.is_overlay() : name == stem;
    const bool same_reel = !reel.empty() && (reel == entry.reel || reel == stem || reel == file_name);
    Score score{path == entry.file.clip->media.path.string(), 0,
                name == file_name && !(has_path && reference.is_overlay()), same_stem, 0};
    if (names.front() == file_name || same_stem) {
      const auto folders = std::mismatch(names.begin() + 1, names.end(), entry.names.begin() + 1, entry.names.end());
      score[1] = 2 * (folders.first - names.begin() - 1) + (has_path && names.front() == file_name ? 1 : 0);
    }
    // Beside a path or a file's name, a reel only decides between equals: it may be a longer name cut short.
    const bool names_a_file = has_path || fs::path(name).has_extension();
    if (score != Score{} || !names_a_file) score[4] = same_reel;
    if (score == Score{} || score < best) continue;
    if (score > best) files.clear();
    best = score;
    files.push_back(entry.file);
  }
  return files;
}

std::optional<CameraFile> FileFinder::find(const FileReference& reference,
                                           const std::function<bool(const Clip&)>& fits) {
  const auto [known, is_new] = matches_.try_emplace(reference);
  if (is_new) known->second = best_matches(reference);
  const std::vector<CameraFile>& files = known->second;
  if (files.empty()) {
    unmatched_.insert(reference.label());
    return std::nullopt;
  }
  if (files.size() == 1) return files.front();
  const auto is_fit = [&](const CameraFile& file) { return fits && fits(*file.clip); };
  if (std::ranges::count_if(files, is_fit) == 1) return *std::ranges::find_if(files, is_fit);
  fail("\"{:.200}\" could be {} or {}; link the clips to files in folders of those names, and export OTIO or XML",
       reference.label(), files[0].clip->media.path.string(), files[1].clip->media.path.string());
}

}  // namespace sav
