#pragma once

#include <array>
#include <string_view>

/// What the reader and the writer of the edit file must agree on.
namespace sav::edit_file {

inline constexpr std::string_view kFormat = "sav-edit";
inline constexpr int kVersion = 2;

/// In the order of TimecodeSource.
inline constexpr std::array<std::string_view, 3> kTimecodeSources{"track", "sony", "tag"};

/// In the order of FieldOrder.
inline constexpr std::array<std::string_view, 3> kFieldOrders{"progressive", "top", "bottom"};

}  // namespace sav::edit_file
