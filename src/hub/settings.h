#pragma once

#include <chrono>
#include <filesystem>
#include <string>

namespace sav {

/// Where models come from and where they are kept.
struct HubSettings {
  std::filesystem::path cache;
  std::string endpoint = "https://huggingface.co";  ///< Without a final slash.
  std::string token;                                ///< Sent to `endpoint` alone, and never shown.
  bool offline = false;
  std::string ca_bundle;                   ///< Empty for libcurl's own certificates.
  std::chrono::seconds stall_timeout{30};  ///< A transfer that moves nothing for this long has failed.
  std::chrono::milliseconds backoff{500};  ///< The wait before the first retry; it doubles for each further one.

  /// Reads the variables that huggingface_hub reads: see docs/models-download.md.
  static HubSettings from_environment();
};

}  // namespace sav
