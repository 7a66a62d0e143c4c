#include "timeline/exporters/one_line.h"

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "core/unicode.h"

namespace sav {

std::string one_line(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < 0x20 || c == 0x7f; }, ' ');
  text = to_valid_utf8(text);
  // Unicode's own line ends, then the two characters that XML forbids.
  for (const std::string_view unfit : {"\xC2\x85", "\xE2\x80\xA8", "\xE2\x80\xA9", "\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    text = replaced(std::move(text), unfit, " ");
  }
  return text;
}

}  // namespace sav
