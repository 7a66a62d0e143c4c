#include <algorithm>
#include <array>

#ifdef SAV_HAVE_ICU
#include <unicode/ucnv.h>
#endif

#include "core/fail.h"
#include "core/files.h"

namespace sav {
namespace {

constexpr size_t kMaxTextBytes = size_t{256} << 20;
constexpr int64_t kMaxLines = 20'000'000;

enum class BadBytes { kStop, kReplace };

struct Decoded {
  std::string text;
  bool whole = true;  ///< If not, `text` ends before the first bad byte.
};

#ifdef SAV_HAVE_ICU
/// The byte-order mark names the encoding, and a file without one is UTF-8. ICU's charset detector is not asked: it
/// takes some valid UTF-8 for Latin-1, and one code page for another.
Decoded to_utf8(std::string_view bytes, BadBytes bad_bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const char* next = bytes.data();
  const char* const marked = ucnv_detectUnicodeSignature(next, std::ssize(bytes), nullptr, &status);
  const icu::LocalUConverterPointer from(ucnv_open(marked != nullptr ? marked : "UTF-8", &status));
  const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &status));
  if (bad_bytes == BadBytes::kStop) {
    ucnv_setToUCallBack(from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  }
  Decoded decoded;
  decoded.text.reserve(bytes.size());
  std::array<char, 1 << 14> block{};
  std::array<UChar, 1 << 10> pivot{};
  UChar *pivot_read = pivot.data(), *pivot_write = pivot.data();
  do {
    status = U_ZERO_ERROR;
    char* filled = block.data();
    ucnv_convertEx(to.getAlias(), from.getAlias(), &filled, block.data() + block.size(), &next,
                   bytes.data() + bytes.size(), pivot.data(), &pivot_read, &pivot_write, pivot.data() + pivot.size(),
                   /*reset=*/false, /*flush=*/true, &status);
    decoded.text.append(block.data(), filled);
  } while (status == U_BUFFER_OVERFLOW_ERROR);
  decoded.whole = U_SUCCESS(status);
  return decoded;
}
#else
/// A bare GPU node reads only settings and models' JSON, which is UTF-8 and which its parser checks.
Decoded to_utf8(std::string_view bytes, BadBytes /*bad_bytes*/) { return {std::string(bytes)}; }
#endif

/// Makes every line end '\n', and drops byte-order marks, of which files joined end to end have one at each joint.
void tidy_lines(std::string& text) {
  constexpr std::string_view kMark = "\uFEFF";
  size_t kept = 0;
  for (std::string_view rest = text; !rest.empty();) {
    if ((kept == 0 || text[kept - 1] == '\n') && rest.starts_with(kMark)) {
      rest.remove_prefix(kMark.size());
      continue;
    }
    const char next = rest.front();
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : 1);
    text[kept++] = next == '\r' ? '\n' : next;
  }
  text.resize(kept);
}

std::string read_text_file(const fs::path& path, BadBytes bad_bytes) {
  const MappedFile file(path);
  if (file.bytes().size() > kMaxTextBytes) {
    fail_in(path, "is larger than the {} MB that a text file may be; check that it is the right file",
            kMaxTextBytes >> 20);
  }
  Decoded decoded = to_utf8(file.bytes(), bad_bytes);
  std::string& text = decoded.text;
  if (text.find('\0') != std::string::npos) {
    fail_in(path, "is not text, or is UTF-16 without a byte-order mark; save it again with the UTF-8 encoding");
  }
  tidy_lines(text);
  const int64_t line_ends = std::ranges::count(text, '\n');
  if (line_ends > kMaxLines) {
    fail_in(path, "has more than {} million lines; check that it is the right file", kMaxLines / 1'000'000);
  }
  if (!decoded.whole) {
    fail_in(path,
            "line {}: is neither UTF-8 nor UTF-16, but probably in a code page such as Windows-1252 (\"ANSI\"); save "
            "it again with the UTF-8 encoding",
            line_ends + 1);
  }
  return std::move(text);
}

}  // namespace

std::string read_text(const fs::path& path) { return read_text_file(path, BadBytes::kStop); }

std::string read_text_with_replacements(const fs::path& path) { return read_text_file(path, BadBytes::kReplace); }

}  // namespace sav
