#pragma once

#include <string>
#include <string_view>

namespace sav {

/// Whisper's code for a language, from that code or from its English name, in any case. A region, as in "pt-BR", is
/// ignored. Empty for "" and "auto". A language that Whisper does not know is an Error.
std::string language_code(std::string_view code_or_name);

/// In English; the code itself if it is unknown.
std::string language_name(std::string_view code);

}  // namespace sav
