#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace sav {

/// Where slow findings about a media file are kept from one run to the next.
struct IngestCache {
  std::filesystem::path folder;
  /// Names a file by its content. The first call for a file reads all of it.
  std::function<std::string(const std::filesystem::path&)> key_of;
};

}  // namespace sav
