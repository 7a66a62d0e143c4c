#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "core/files.h"
#include "core/output_lock.h"
#include "core/read_log.h"

namespace sav {

/// What becomes of a file that has an output's name.
enum class IfExists : uint8_t {
  kRefuse,   ///< It stays, and this run fails. So does a run whose output another is still making.
  kReplace,  ///< The user asked for it.
  kResume,   ///< It is this job's own earlier work, on which only one run may be busy.
  kShared,   ///< Any run's version will do.
  kKeep,     ///< It stays, and the other outputs appear without this one.
};

/// The files that a command writes. They appear together or not at all, and never in the place of an input.
/// Reserve them before the slow work, then stage each and commit. Without a commit nothing is left, not even a folder.
class OutputSet {
 public:
  /// With kDocuments, an existing recording is never replaced, even if it is not an input.
  enum class Writes : uint8_t { kDocuments, kVideoToo };

  /// Besides `inputs`, every file that is opened for reading while this lives counts as one.
  OutputSet(std::vector<fs::path> inputs, bool force, Writes writes = Writes::kDocuments);
  ~OutputSet();
  OutputSet(const OutputSet&) = delete;
  OutputSet& operator=(const OutputSet&) = delete;

  /// Adds to the inputs.
  void protect(const std::vector<fs::path>& inputs) { inputs_.insert(inputs_.end(), inputs.begin(), inputs.end()); }
  /// Says that this file is no input, though it was listed or will be looked at, unless protect() adds it again.
  void exempt(const fs::path& file);
  /// Refuses an output that cannot be written, is an input or another output, or may not be replaced.
  /// `if_exists` is by default as `force` says.
  void reserve(const fs::path& path, std::optional<IfExists> if_exists = {});
  /// Reserves the output if that has not been done, and begins it.
  StagedFile& stage(const fs::path& path, std::optional<IfExists> if_exists = {});
  /// The commit also deletes this earlier output, on the terms on which it would replace it.
  void remove(const fs::path& path);
  /// Repeats the checks of reserve(), since time has passed and more has been read.
  void check() const;
  /// Puts in place what has been staged, and returns those paths. A failure puts the earlier files back.
  /// The outputs stay reserved, and may be staged again.
  std::vector<fs::path> commit();

 private:
  struct Output {
    fs::path path;
    IfExists if_exists = IfExists::kRefuse;
    std::optional<OutputLock> lock;
    std::optional<StagedFile> file;
    bool is_removed = false;
  };

  void check(const fs::path& path, IfExists if_exists) const;

  std::vector<fs::path> inputs_;
  ReadLog read_;
  std::set<fs::path> exempt_;  ///< By real_place().
  IfExists by_default_;
  Writes writes_;
  std::map<fs::path, Output> outputs_;  ///< By real_place().
  std::vector<Output*> staged_;
  std::vector<fs::path> new_folders_;  ///< Each before its parent.
};

/// `path` without "..". The system cannot follow "new/../cut.mp4" until "new" is made, which it need not be.
fs::path direct_path(const fs::path& path);

/// One path for all spellings of an output. A link at the end is not followed, since it is what gets replaced.
fs::path real_place(const fs::path& path);

}  // namespace sav
