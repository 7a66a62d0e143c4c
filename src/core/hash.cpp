#include "core/hash.h"

#include <fstream>
#include <vector>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/progress.h"

namespace sav {
namespace {

std::string to_hex(XXH128_hash_t hash) { return fmt::format("{:016x}{:016x}", hash.high64, hash.low64); }

}  // namespace

std::string hash_bytes(std::string_view bytes) { return to_hex(XXH3_128bits(bytes.data(), bytes.size())); }

uint64_t hash_to_integer(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::string hash_file(const fs::path& path) {
  Progress progress("Reading " + path.filename().string(), static_cast<int64_t>(fs::file_size(path)));
  XXH3_state_t state{};
  XXH3_128bits_reset(&state);
  std::vector<char> block(size_t{1} << 20);
  std::ifstream file(path, std::ios::binary);
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    XXH3_128bits_update(&state, block.data(), file.gcount());
    progress.advance(file.gcount());
  }
  if (!file.eof()) throw SystemError(fmt::format("{}: reading failed; check the disk or card", path.string()));
  return to_hex(XXH3_128bits_digest(&state));
}

}  // namespace sav
