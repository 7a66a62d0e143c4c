#include "ingest/kept_file.h"

#include <algorithm>
#include <fstream>

#include <nlohmann/json.hpp>

#include "core/checksum.h"
#include "core/fail.h"
#include "core/files.h"
#include "sav/time.h"

namespace sav {

KeptFile::KeptFile(const IngestCache& cache, StoredFormat format, const std::string& subject,
                   const std::function<void(const Append&)>& make) {
  nlohmann::json header = format.stamp();
  header["subject"] = subject;
  header_ = header.dump() + "\n";
  path_ = cache.folder / "sound" / fmt::format("{}.{}", Checksum().add(header_).hex(), format.name);
  std::error_code absent;
  size_ = static_cast<int64_t>(fs::file_size(path_, absent)) - std::ssize(header_) - Checksum::kDigits;
  if (!absent && size_ >= 0 && is_intact()) return;

  StagedFile file(path_);
  Checksum checksum;
  size_ = 0;
  file.append(header_);
  make([&](std::string_view bytes) {
    file.append(bytes);
    checksum.add(bytes);
    size_ += std::ssize(bytes);
  });
  file.append(checksum.hex());
  file.commit();
}

bool KeptFile::is_intact() const {
  constexpr int64_t kBlock = 1 << 20;
  std::ifstream file(path_, std::ios::binary);
  const auto next = [&](int64_t length) {
    std::string bytes(length, '\0');
    file.read(bytes.data(), length);
    return bytes;
  };
  if (next(std::ssize(header_)) != header_) return false;
  Checksum checksum;
  for (int64_t left = size_; left > 0; left -= kBlock) checksum.add(next(std::min(left, kBlock)));
  return next(Checksum::kDigits) == checksum.hex();
}

void KeptFile::read(int64_t position, std::span<char> bytes) const {
  std::ranges::fill(bytes, 0);
  const Interval<int64_t> held = Interval<int64_t>{position, position + std::ssize(bytes)}.overlap({0, size_});
  if (held.empty()) return;
  std::ifstream file(path_, std::ios::binary);
  if (!file.seekg(std::ssize(header_) + held.begin).read(&bytes[held.begin - position], held.length())) {
    throw SystemError(fmt::format("{}: the cache changed while it was in use; run again", path_.string()));
  }
}

std::string KeptFile::text() const {
  std::string bytes(size_, '\0');
  read(0, bytes);
  return bytes;
}

}  // namespace sav
