#pragma once

// Users' text, which may be in any script. A build without ICU, for a bare GPU node, treats it as ASCII.

#include <string>
#include <string_view>

namespace sav {

/// Unicode case folding, for comparing names without regard to letter case. Bytes that are not UTF-8 are kept.
std::string fold_case(std::string_view text);

/// The text with U+FFFD in place of bytes that are not UTF-8.
std::string to_valid_utf8(std::string_view text);
inline bool is_utf8(std::string_view text) { return to_valid_utf8(text) == text; }

/// In Latin letters. A Chinese character counts two, and an accent that is written apart from its letter none.
int display_width(std::string_view text);

}  // namespace sav
