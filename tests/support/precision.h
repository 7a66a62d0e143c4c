#pragma once

#include <optional>
#include <string_view>

#include <c10/core/ScalarType.h>

namespace sav::testing {

/// A test program's argument: "auto", "fp32" or "bf16".
inline std::optional<c10::ScalarType> precision_named(std::string_view name) {
  if (name == "auto") return std::nullopt;
  return name == "bf16" ? c10::kBFloat16 : c10::kFloat;
}

}  // namespace sav::testing
