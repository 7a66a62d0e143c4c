#pragma once

#include <optional>
#include <string_view>

#include "nn/compute.h"

namespace sav::testing {

/// A test program's argument: "auto", "fp32", "bf16" or "int16".
inline std::optional<Precision> precision_named(std::string_view name) {
  if (name == "auto") return std::nullopt;
  return name == "bf16" ? Precision::kBf16 : name == "int16" ? Precision::kInt16 : Precision::kFp32;
}

}  // namespace sav::testing
