#pragma once

#include <filesystem>
#include <vector>

#include "sav/edit.h"
#include "sav/export.h"

namespace sav {

/// The files that an edit is to be written to, each in the format of its extension.
class EditOutputs {
 public:
  /// Refuses now what would otherwise fail after the slow work: an unknown format or one that the chosen editor cannot
  /// read, a folder that cannot be written, a file that exists unless `force` is set, and any of `inputs` even then.
  EditOutputs(Outputs outputs, std::vector<std::filesystem::path> inputs, bool force);

  /// Writes all of the files or none, and returns their paths.
  [[nodiscard]] std::vector<std::filesystem::path> write(const Edit& edit) const;

 private:
  std::vector<std::filesystem::path> paths_;
  Dialect dialect_;
  std::vector<std::filesystem::path> inputs_;
  bool force_;
};

/// Refuses an output that exists unless `force` is set, that is one of `inputs`, or that cannot be written.
void require_writable(const std::filesystem::path& output, const std::vector<std::filesystem::path>& inputs,
                      bool force);

}  // namespace sav
