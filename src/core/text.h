#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sav {

/// Without ASCII white space at either end.
std::string_view trim(std::string_view text);

/// Lowers ASCII letters only.
std::string to_lower(std::string_view text);

/// With `with` in place of each `old`, which is not empty.
std::string replaced(std::string text, std::string_view old, std::string_view with);

/// With "-" for each en dash and typeset minus, as text pasted from a word processor has them.
std::string with_plain_dashes(std::string_view text);

/// The pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);

/// Reads the whole of `text` as a finite number, with a decimal point or a decimal comma.
std::optional<double> parse_number(std::string_view text);

/// "1 shot", "2 shots".
std::string counted(int64_t count, std::string_view noun);

}  // namespace sav
