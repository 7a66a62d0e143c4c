#include "encoders/tokenizers/split_pattern.h"

#include <array>
#include <new>
#include <string>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "encoders/tokenizers/description.h"

namespace sav::tokenizers {
namespace {

PCRE2_SPTR code_units(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

std::string error_text(int status) {
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(status, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

/// The patterns were written for Oniguruma, whose \s is Unicode's white space. PCRE2's also takes U+180E.
std::string with_unicode_white_space(std::string_view expression) {
  std::string rewritten;
  bool escaped = false;
  for (const char letter : expression) {
    if (escaped && (letter == 's' || letter == 'S')) {
      rewritten += letter == 's' ? "p{White_Space}" : "P{White_Space}";
    } else {
      rewritten += letter;
    }
    escaped = !escaped && letter == '\\';
  }
  return rewritten;
}

size_t next_character(std::string_view text, size_t at) {
  do {
    ++at;
  } while (at < text.size() && (text[at] & 0xC0) == 0x80);
  return at;
}

}  // namespace

SplitPattern::SplitPattern(std::string_view expression) : code_(nullptr, pcre2_code_free) {
  // Multiline, as Oniguruma always is.
  constexpr uint32_t kOptions = PCRE2_UTF | PCRE2_UCP | PCRE2_MULTILINE | PCRE2_NEVER_BACKSLASH_C;
  const std::string rewritten = with_unicode_white_space(expression);
  int status = 0;
  PCRE2_SIZE offset = 0;
  code_.reset(pcre2_compile(code_units(rewritten), rewritten.size(), kOptions, &status, &offset, nullptr));
  if (!code_) fail_as_unsupported(fmt::format("the split pattern \"{:.60}\" ({})", expression, error_text(status)));
  pcre2_jit_compile(code_.get(), PCRE2_JIT_COMPLETE);  // Where this fails, pcre2_match interprets.
}

void SplitPattern::split(std::string_view text, std::vector<std::string_view>& pieces) const {
  const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(pcre2_match_data_create(1, nullptr),
                                                                                  pcre2_match_data_free);
  if (!match) throw std::bad_alloc();
  const PCRE2_SIZE* const bounds = pcre2_get_ovector_pointer(match.get());

  size_t last_cut = 0;
  const auto cut = [&](size_t at) {
    if (at > last_cut) pieces.push_back(text.substr(last_cut, at - last_cut));
    last_cut = at;
  };
  for (size_t from = 0; from < text.size();) {
    // PCRE2's own UTF check would scan the rest of the text again for every match.
    const int status =
        pcre2_match(code_.get(), code_units(text), text.size(), from, PCRE2_NO_UTF_CHECK, match.get(), nullptr);
    if (status == PCRE2_ERROR_NOMATCH) break;
    if (status < 0) fail("cannot split the text {:?} ({}); shorten it", text.substr(0, 60), error_text(status));
    cut(bounds[0]);
    cut(bounds[1]);
    from = bounds[1] > bounds[0] ? bounds[1] : next_character(text, bounds[1]);
  }
  cut(text.size());
}

}  // namespace sav::tokenizers
