#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <fmt/format.h>

namespace sav {

/// 64-bit FNV-1a.
class Checksum {
 public:
  static constexpr int64_t kDigits = 16;

  Checksum& add(std::string_view bytes) {
    for (const char byte : bytes) value_ = (value_ ^ static_cast<uint8_t>(byte)) * 0x100000001b3;
    return *this;
  }
  [[nodiscard]] uint64_t value() const { return value_; }
  [[nodiscard]] std::string hex() const { return fmt::format("{:016x}", value_); }

 private:
  uint64_t value_ = 0xcbf29ce484222325;
};

/// A number from 0 to 1 that is as good as random, and depends on the arguments alone. What is chosen by such lots
/// stays chosen when others are added.
inline double lot_of(std::string_view purpose, std::string_view name) {
  // The second round spreads a change in the name's last letter over all the bits.
  const uint64_t bits = Checksum().add(Checksum().add(purpose).add(name).hex()).add(purpose).value();
  return static_cast<double>(bits >> 11) * 0x1p-53;
}

}  // namespace sav
