#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace sav {

/// The files that any thread opens for reading while this lives. A command's inputs name further files, so no list made
/// beforehand is complete.
class ReadLog {
 public:
  ReadLog();
  ~ReadLog();
  ReadLog(const ReadLog&) = delete;
  ReadLog& operator=(const ReadLog&) = delete;

  [[nodiscard]] std::vector<std::string> files() const;

  /// Adds to every log. require_file() calls it.
  static void note(const std::filesystem::path& file);

 private:
  std::set<std::string> files_;
};

}  // namespace sav
