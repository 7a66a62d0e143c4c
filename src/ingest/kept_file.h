#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "core/stored_format.h"
#include "ingest/ingest_cache.h"

namespace sav {

/// An entry of the ingest cache: a line of JSON that says what it is, the content, and a checksum.
class KeptFile {
 public:
  using Append = std::function<void(std::string_view)>;

  /// Finds the entry for `subject`, which names everything that the content depends on. If it is absent, damaged or
  /// of another version, `make` writes the content.
  KeptFile(const IngestCache& cache, StoredFormat format, const std::string& subject,
           const std::function<void(const Append&)>& make);

  [[nodiscard]] int64_t size() const { return size_; }
  /// Fills `bytes` from `position` on, which may be negative. Outside the content they are zero.
  void read(int64_t position, std::span<char> bytes) const;
  [[nodiscard]] std::string text() const;

 private:
  [[nodiscard]] bool is_intact() const;

  std::string header_;
  std::filesystem::path path_;
  int64_t size_ = 0;
};

}  // namespace sav
