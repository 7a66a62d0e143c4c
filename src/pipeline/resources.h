#pragma once

#include <optional>
#include <string_view>

namespace sav {

/// A file that is compiled into the library, by its path in the project, such as "configs/default.json".
std::optional<std::string_view> resource(std::string_view path);

}  // namespace sav
