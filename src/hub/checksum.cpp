#include "hub/checksum.h"

#include <array>
#include <fstream>
#include <memory>
#include <span>
#include <vector>

#include <fmt/ranges.h>
#include <openssl/evp.h>

#include "core/interrupt.h"
#include "sav/error.h"

namespace sav {
namespace {

bool is_hex(std::string_view text) { return text.find_first_not_of("0123456789abcdef") == std::string_view::npos; }

}  // namespace

bool is_sha1(std::string_view text) { return text.size() == 40 && is_hex(text); }

bool is_sha256(std::string_view text) { return text.size() == 64 && is_hex(text); }

bool has_checksum(const std::filesystem::path& file, std::string_view checksum) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  if (!hash || EVP_DigestInit(hash.get(), is_sha1(checksum) ? EVP_sha1() : EVP_sha256()) != 1) {
    throw SystemError(fmt::format("{}: OpenSSL cannot compute its checksum; check OPENSSL_CONF", file.string()));
  }
  if (is_sha1(checksum)) {
    const std::string git_header = fmt::format("blob {}{}", std::filesystem::file_size(file), '\0');
    EVP_DigestUpdate(hash.get(), git_header.data(), git_header.size());
  }
  std::ifstream stream(file, std::ios::binary);
  std::vector<char> block(size_t{1} << 20);
  while (stream) {
    throw_if_interrupted();
    stream.read(block.data(), std::ssize(block));
    EVP_DigestUpdate(hash.get(), block.data(), stream.gcount());
  }
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  EVP_DigestFinal(hash.get(), digest.data(), &size);
  return fmt::format("{:02x}", fmt::join(std::span(digest).first(size), "")) == checksum;
}

}  // namespace sav
