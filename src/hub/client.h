#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "hub/cache.h"
#include "hub/http.h"
#include "hub/settings.h"

namespace sav {

struct RemoteFile {
  std::string name;
  std::string url;
  std::string checksum;
  int64_t size = 0;
};

/// Speaks the hub's protocol for one model. It retries transient failures, and throws for the others.
class HubClient {
 public:
  HubClient(std::string model, std::string revision, HubSettings settings);

  /// The commit that the revision stands for now.
  std::string resolve_revision();
  /// Nothing if the commit has no such file.
  std::optional<RemoteFile> describe(const std::string& commit, const std::string& file);
  /// Completes `blob` and commits it once its checksum is right.
  void download(const RemoteFile& file, PartialBlob& blob);

 private:
  [[nodiscard]] std::string url_of(const std::string& revision, const std::string& file) const;
  void check_settings() const;
  HttpReply head(const std::string& url);
  void transfer(const RemoteFile& file, PartialBlob& blob);
  /// Waits before attempt number `failures` + 1. False if another attempt is pointless.
  bool wait_to_retry(const HttpReply& reply, int failures);
  [[noreturn]] void throw_error_for(const HttpReply& reply) const;
  [[noreturn]] void fail_as_not_a_hub() const;

  std::string model_;
  std::string revision_;
  HubSettings settings_;
  std::string host_;  ///< The endpoint as messages show it.
  HttpSession http_;
  bool has_answered_ = false;
};

}  // namespace sav
