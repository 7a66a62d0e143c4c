#pragma once

#include <vector>

#include "core/files.h"

namespace sav {

/// Changes to folders that are undone, last first, unless keep() is called. A failure throws.
class Renames {
 public:
  Renames() = default;
  ~Renames();
  Renames(const Renames&) = delete;
  Renames& operator=(const Renames&) = delete;

  /// Gives the file its name, or returns false if that is taken. Of several processes that try, one succeeds.
  [[nodiscard]] bool create(const StagedFile& file);
  void replace(const StagedFile& file);
  /// Deletes what is at the file's destination.
  void remove(const StagedFile& file);
  void keep();

 private:
  struct Change {
    fs::path path;
    fs::path earlier;  ///< Where what was at `path` waits; empty if there was nothing.
  };

  std::vector<Change> changes_;
};

}  // namespace sav
