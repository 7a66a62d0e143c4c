#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "sav/select.h"

namespace sav {

struct ServeOptions {
  std::filesystem::path file;  ///< The edit file, which the page saves to. Exports and proxies go beside it.
  Outputs outputs;             ///< How to export. Its files are not used.
  RunOptions run;
  /// Puts a message of the library into the user's terms.
  std::function<std::string(const std::string&)> explain;
  /// Is given the page's address, and one that leads there only once.
  std::function<void(const std::string& url, const std::string& one_time_url)> on_ready;
};

/// Serves the review page until Ctrl-C. `edit` has the shots of the edit file.
void serve_edit(Edit edit, const ServeOptions& options);

}  // namespace sav
