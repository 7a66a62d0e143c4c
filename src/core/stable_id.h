#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <fmt/format.h>

namespace sav {

/// 64-bit FNV-1a. Users' edit files, questionnaires and data splits depend on these values, so they never change.
/// For anything new, use core/hash.h.
class StableId {
 public:
  StableId& add(std::string_view bytes) {
    for (const char byte : bytes) value_ = (value_ ^ static_cast<uint8_t>(byte)) * 0x100000001b3;
    return *this;
  }
  [[nodiscard]] uint64_t value() const { return value_; }
  [[nodiscard]] std::string hex() const { return fmt::format("{:016x}", value_); }

 private:
  uint64_t value_ = 0xcbf29ce484222325;
};

/// A pseudo-random number in [0, 1) that depends on the arguments alone. An item that it selects stays selected when
/// other items are added.
inline double stable_random(std::string_view purpose, std::string_view name) {
  // The second round spreads a change in the name's last letter over all the bits.
  const uint64_t bits = StableId().add(StableId().add(purpose).add(name).hex()).add(purpose).value();
  return static_cast<double>(bits >> 11) * 0x1p-53;
}

}  // namespace sav
