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
#else
std::string fold_case(std::string_view text) { return to_lower(text); }
std::string to_valid_utf8(std::string_view text) { return std::string(text); }
#endif

}  // namespace sav
