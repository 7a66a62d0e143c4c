#include "core/unicode.h"

#ifdef SAV_HAVE_ICU
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#endif

#include "core/text.h"

namespace sav {

#ifdef SAV_HAVE_ICU
std::string fold_case(std::string_view text) {
  std::string folded;
  icu::StringByteSink<std::string> sink(&folded);
  UErrorCode status = U_ZERO_ERROR;
  icu::CaseMap::utf8Fold(U_FOLD_CASE_DEFAULT, text, sink, nullptr, status);
  // macOS writes an accent apart from its letter.
  std::string composed;
  icu::StringByteSink<std::string> composed_sink(&composed);
  const icu::Normalizer2* const nfc = icu::Normalizer2::getNFCInstance(status);
  if (nfc != nullptr) nfc->normalizeUTF8(0, folded, composed_sink, nullptr, status);
  return composed;
}

std::string to_valid_utf8(std::string_view text) {
  std::string valid;
  return icu::UnicodeString::fromUTF8(text).toUTF8String(valid);
}

int display_width(std::string_view text) {
  const icu::UnicodeString letters = icu::UnicodeString::fromUTF8(text);
  int width = 0;
  for (int32_t at = 0; at < letters.length(); at = letters.moveIndex32(at, 1)) {
    const UChar32 letter = letters.char32At(at);
    if (u_charType(letter) == U_NON_SPACING_MARK) continue;
    const int32_t kind = u_getIntPropertyValue(letter, UCHAR_EAST_ASIAN_WIDTH);
    width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
  }
  return width;
}
#else
std::string fold_case(std::string_view text) { return to_lower(text); }
std::string to_valid_utf8(std::string_view text) { return std::string(text); }
int display_width(std::string_view text) { return static_cast<int>(text.size()); }
#endif

}  // namespace sav
