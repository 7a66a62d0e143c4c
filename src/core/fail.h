#pragma once

#include <filesystem>
#include <utility>

#include <fmt/format.h>

#include "sav/error.h"

namespace sav {

/// Throws an Error with a formatted message.
template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

/// Throws an Error whose message starts with the name of the file at fault.
template <class... Args>
[[noreturn]] void fail_in(const std::filesystem::path& file, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(file.string() + ": " + fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace sav
