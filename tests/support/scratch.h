#pragma once

#include <filesystem>
#include <fstream>
#include <string_view>

#include "core/files.h"

namespace sav::testing {

/// A folder for one test, removed afterwards.
class Scratch : public ScratchFolder {
 public:
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path() / name; }

  /// Returns the new file's path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const {
    std::filesystem::create_directories((path() / name).parent_path());
    std::ofstream(path() / name, std::ios::binary) << bytes;
    return path() / name;
  }
};

}  // namespace sav::testing
