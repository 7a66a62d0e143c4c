#pragma once

#include <compare>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sav/shoot.h"

namespace sav {

/// What a timeline says of a clip's file. Any part may be empty.
struct FileReference {
  std::string path;  ///< Or a URL; perhaps on another machine.
  std::string name;
  std::string reel;
  auto operator<=>(const FileReference&) const = default;

  /// For messages.
  [[nodiscard]] const std::string& label() const { return !path.empty() ? path : !name.empty() ? name : reel; }
  /// Whether it is a title or a graphic, through which the tracks beneath are seen.
  [[nodiscard]] bool is_overlay() const;
};

struct CameraFile {
  int camera = 0;
  const Clip* clip = nullptr;  ///< The file's first part.

  /// The part of the file that holds most of `source`, which is on the file's clock.
  [[nodiscard]] const Clip& part_at(const Shoot& shoot, TimeSpan source) const;
};

/// Recognises the cameras' files in a timeline.
class FileFinder {
 public:
  explicit FileFinder(const Shoot& shoot);

  /// By the longest common end of the path, then by name, then by reel. `fits` decides between equals; if it cannot,
  /// that is an Error. Gives nothing for other media.
  std::optional<CameraFile> find(const FileReference& reference, const std::function<bool(const Clip&)>& fits = {});

  /// The labels of the references that matched none of the shoot's files.
  [[nodiscard]] const std::set<std::string>& unmatched() const { return unmatched_; }

 private:
  struct Entry {
    CameraFile file;
    std::vector<std::string> names;  ///< The parts of the path in lower case, from the file's name up.
    std::string reel;
  };

  [[nodiscard]] std::vector<CameraFile> best_matches(const FileReference& reference) const;

  std::vector<Entry> entries_;
  std::map<FileReference, std::vector<CameraFile>> matches_;
  std::set<std::string> unmatched_;
};

}  // namespace sav
